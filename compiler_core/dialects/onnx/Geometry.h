#pragma once

#include "compiler_core/dialects/onnx/Shapes.h"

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

/// An axis that is known to be in range, counted from the front.
inline unsigned fromFront(int64_t axis, size_t rank) { return axis < 0 ? axis + rank : axis; }

} // namespace stairwell::onnx
