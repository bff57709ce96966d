#pragma once

#include "compiler_core/kernel/ir/Formula.h"

#include "mlir/IR/PatternMatch.h"

namespace stairwell {

/// Where an element really is, once transposes, broadcasts, slices and axes of size 1 are seen
/// through. Any number of kernels can then read it there, and the movement need never happen.
struct Access {
  /// Null if every element is `scalar`.
  mlir::Value tensor;
  kernel::Place place{};
  /// A constant, or a value from outside any formula.
  mlir::OpFoldResult scalar{};

  bool isConstant() const;
  /// The index along which elements are adjacent; null if there is none.
  mlir::AffineExpr denseIndex() const;
  /// The last axis whose index uses `dim`; -1 if there is none.
  int axisOf(unsigned dim) const;
};

/// What is known of one function's tensors while its ops become formulas, in program order.
class KnownTensors {
public:
  struct Padding {
    mlir::Value source;
    kernel::Extents before;
    mlir::OpFoldResult filling;
  };

  /// Sizes that are known to be equal are one value, which fusion relies on.
  kernel::Extents sizesOf(mlir::Value tensor);
  mlir::OpFoldResult size(mlir::OpFoldResult given);

  /// Ends the run unless they are equal, and gives the one to go on with.
  mlir::OpFoldResult requireEqual(mlir::OpFoldResult a, mlir::OpFoldResult b, mlir::Operation *op);
  /// Likewise, unless the expression is at least 0.
  static void requireNotNegative(mlir::AffineExpr expression, const kernel::Symbols &symbols,
                                 mlir::Operation *op);

  /// `tensor` may be a scalar too.
  Access locate(mlir::Value tensor, kernel::Indices indices, kernel::Symbols &symbols);

  /// For the result of a pad.
  llvm::DenseMap<mlir::Value, Padding> paddings;

private:
  mlir::OpFoldResult findSize(mlir::Value tensor, int64_t axis);

  llvm::DenseMap<std::pair<mlir::Value, int64_t>, mlir::Value> asked;
  llvm::DenseMap<mlir::Value, mlir::OpFoldResult> equals;
};

/// A constant's attribute, or else the value.
mlir::OpFoldResult asScalar(mlir::Value value);

} // namespace stairwell
