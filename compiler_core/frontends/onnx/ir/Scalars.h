#pragma once

#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/IR/Builders.h"

namespace stairwell::onnx {

/// One element of the result of `op`, which has the Elementwise trait, from one element of each
/// operand (null for an absent one). Scalars have the signless types of the buffers. Only
/// branch-free `arith` and `math` ops are made, so that the code vectorises, and none can trap.
mlir::Value buildScalar(mlir::OpBuilder &builder, mlir::Operation *op,
                        llvm::ArrayRef<mlir::Value> scalars);

/// On a Cast that only ends a computation in f32, and is none of the model's: a kernel that goes on
/// in f32 need not round there.
inline constexpr llvm::StringLiteral optionalRoundingAttrName = "optional_rounding";

/// The one value of a constant whose elements are all the same, with its storage type; or null.
mlir::TypedAttr splatOf(mlir::ElementsAttr constant);

/// What Cast does to a scalar. `from` and `to` are tensors' element types, which tell the sign.
mlir::Value buildCast(mlir::OpBuilder &builder, mlir::Location location, mlir::Value scalar,
                      mlir::Type from, mlir::Type to);

} // namespace stairwell::onnx
