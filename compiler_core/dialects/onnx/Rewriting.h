#pragma once

#include "compiler_core/dialects/onnx/GraphBuilder.h"

#include "mlir/IR/BuiltinOps.h"

namespace stairwell::onnx {

/// Calls `visit` with the shapes of each function that holds onnx ops.
mlir::LogicalResult
forEachGraph(mlir::ModuleOp module,
             llvm::function_ref<mlir::LogicalResult(mlir::FunctionOpInterface, Shapes &)> visit);

/// Offers `rewrite` each op that has one result of known rank and is not fused yet, in program
/// order. Where it returns a value, that replaces the op. What is then unused is removed.
mlir::LogicalResult
rewriteInOrder(mlir::ModuleOp module,
               llvm::function_ref<mlir::Value(mlir::Operation *, GraphBuilder &)> rewrite);

/// An op of the same name and attributes as `op`, on other operands.
mlir::Value rebuild(GraphBuilder &graph, mlir::Operation *op, llvm::ArrayRef<mlir::Value> operands);

} // namespace stairwell::onnx
