#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell::onnx {

/// One element of the result of `op`, which has the Elementwise trait, from one element of each
/// operand (null for an absent one). Scalars have the signless types of the buffers. Only
/// branch-free `arith` and `math` ops are made, so that the code vectorises, and none can trap.
mlir::Value buildScalar(mlir::OpBuilder &builder, mlir::Operation *op,
                        llvm::ArrayRef<mlir::Value> scalars);

/// What Cast does to a scalar. `from` and `to` are tensors' element types, which tell the sign.
mlir::Value buildCast(mlir::OpBuilder &builder, mlir::Location location, mlir::Value scalar,
                      mlir::Type from, mlir::Type to);

/// The signless type that buffers and scalars have for a tensor's element type.
mlir::Type storageType(mlir::Type elementType);

/// The type that arithmetic is done in: f32 for f16 and bf16, otherwise the type itself.
mlir::Type arithmeticType(mlir::Type elementType);

} // namespace stairwell::onnx
