#pragma once

#include "compiler_core/dialects/onnx/Shapes.h"

// What one `onnx.Fused` may hold. A kernel has one result and at most one kind of anchor: a
// contraction, a window, or reductions along the same axes. After the anchor come elementwise ops
// and perhaps a Transpose; before it, and beside it, elementwise ops and movements.
namespace stairwell::onnx {

enum class Role { Elementwise, Movement, Reduction, Window, Contraction, Unfusable };

Role roleOf(mlir::Operation *op, Shapes &shapes);

inline bool isAnchor(Role role) {
  return role == Role::Reduction || role == Role::Window || role == Role::Contraction;
}

/// Whether `op`, which uses what `anchor` computed, can run in the same loops.
bool mayFollow(mlir::Operation *op, mlir::Operation *anchor, Shapes &shapes);

/// Whether the use reads the tensor's elements one by one, and not as sizes, panels or tiles.
bool readsElements(mlir::OpOperand &use, Shapes &shapes);

/// Whether a contraction can read through `op` by index arithmetic alone.
bool onlyReindexes(mlir::Operation *op);

/// Whether an elementwise op costs less to compute again than to store and load.
bool isCheap(mlir::Operation *op);

bool isOneKernel(mlir::Operation *fused, Shapes &shapes);

} // namespace stairwell::onnx
