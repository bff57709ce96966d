#pragma once

#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/support/ir/Weights.h"

namespace stairwell::kernel {

/// A constant as a formula reads it. Weights are packed straight from the constant that the model
/// holds, so that no copy in between is ever made.
struct StridedConstant {
  mlir::ElementsAttr value;
  llvm::SmallVector<int64_t> shape, strides;
  /// The op that holds it, of whichever dialect.
  mlir::Operation *holder = nullptr;

  /// A product's right operand as [batch..., depth..., columns]. Nothing unless its elements are
  /// here at compile time.
  static std::optional<StridedConstant> ofRight(const Product &product, const Formula &formula) {
    return of(product.right, product, formula);
  }
  /// The same for one of the reads that it is computed from, with only the depth that this has.
  static std::optional<StridedConstant> of(ReadOp read, const Product &product,
                                           const Formula &formula);

  /// Where each point of the axes [begin, end) lies, in row-major order.
  llvm::SmallVector<int64_t> offsets(size_t begin, size_t end) const;

  /// A new constant of the same element type, whose name ends in `suffix`.
  mlir::Value derive(mlir::ImplicitLocOpBuilder &builder, llvm::ArrayRef<int64_t> newShape,
                     llvm::StringRef suffix,
                     llvm::function_ref<void(llvm::MutableArrayRef<char>)> fill) const;
};

} // namespace stairwell::kernel
