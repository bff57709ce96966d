#pragma once

#include "compiler_core/kernel/ir/Formula.h"

#include "llvm/Support/Error.h"

namespace stairwell::kernel {

/// A read, perhaps times a constant.
struct ScaledRead {
  /// The constant is at most 1 in size, so that it can move to another factor without overflowing.
  static std::optional<ScaledRead> of(mlir::Value value);

  ReadOp read;
  /// May be null.
  mlir::Value scale;
};

/// A formula in which a softmax of one dot's scores weights the terms of another.
struct Attention {
  /// A head's numbers are kept on the stack.
  static constexpr int64_t largestHead = 256;

  /// Says why the formula is not one.
  static llvm::Expected<Attention> of(const Formula &formula);

  /// Of the queries with the keys, and of the weights with the values.
  DotOp products, output;
  ScaledRead keys;
  ReadOp values;
  /// What the softmax takes: the product, scaled and masked in any way.
  mlir::Value score;
  /// Whether weights that are NaN count as 0, as they are where a query sees no key.
  bool dropsNans = false;

  Dims batch;
  unsigned query = 0, key = 0, depth = 0, column = 0;
};

} // namespace stairwell::kernel
