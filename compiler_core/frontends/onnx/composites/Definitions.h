#pragma once

#include "mlir/IR/Operation.h"

namespace stairwell::onnx {

class Shapes;

/// Change the IR, and make `shapes` forget the values that go, whose addresses may be used again.
void replaceInferred(mlir::Value from, mlir::Value to, Shapes &shapes);
void eraseInferred(mlir::Operation *root, Shapes &shapes);

/// Whether the op is defined by other ops.
bool isComposite(mlir::Operation *op);

/// Marks the random ops that share a name, or have none, so that they draw different numbers.
void tellRandomOpsApart(mlir::Operation *function);

/// The shape rule of every composite: builds its definition, reads the shapes off that, and takes
/// it away again.
mlir::LogicalResult inferFromDefinition(mlir::Operation *composite, Shapes &shapes);

/// Replaces a composite by its definition. Gives false, and changes nothing, while a rank or a
/// constant that the definition needs is unknown.
llvm::FailureOr<bool> decompose(mlir::Operation *composite, Shapes &shapes);

} // namespace stairwell::onnx
