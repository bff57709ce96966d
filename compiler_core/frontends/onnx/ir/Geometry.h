#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

// What ops' operands and attributes come to, for shape rules, folding and lowering alike. Outside a
// rule, these may be called for any op whose result has a rank.
namespace stairwell::onnx {

/// For each axis of a Reduce op's data, whether it is reduced.
llvm::SmallVector<bool> reducedAxes(mlir::Operation *reduce, Shapes &shapes);

/// For each axis of a Transpose's result, the operand's axis.
llvm::SmallVector<int64_t> permutationOf(mlir::Operation *transpose, size_t rank);

/// Element `i` of a Slice's result is element `start + i * step` of its data.
struct SliceAxis {
  Size start, step, count;
};
llvm::SmallVector<SliceAxis> sliceOf(mlir::Operation *slice, Shapes &shapes);

/// A negative amount crops.
struct PadAxis {
  Size before, after;
};
llvm::SmallVector<PadAxis> paddingOf(mlir::Operation *pad, Shapes &shapes);

/// Where a result of static shape finds its elements in a row-major operand.
struct Strides {
  int64_t first = 0;
  /// For each axis of the result.
  llvm::SmallVector<int64_t> steps;

  static Strides rowMajor(llvm::ArrayRef<int64_t> extents);
  static Strides broadcast(llvm::ArrayRef<int64_t> extents, size_t resultRank);
  /// Of a Transpose, Slice or Expand; nothing unless all its sizes are constants.
  static std::optional<Strides> of(mlir::Operation *op, Shapes &shapes);

  /// The operand's position for a row-major position in a result of these extents.
  int64_t locate(int64_t position, llvm::ArrayRef<int64_t> extents) const;
};

/// An axis that is known to be in range, counted from the front.
inline unsigned fromFront(int64_t axis, size_t rank) { return axis < 0 ? axis + rank : axis; }

} // namespace stairwell::onnx
