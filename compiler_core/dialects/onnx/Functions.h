#pragma once

#include "compiler_core/dialects/onnx/Shapes.h"

#include "mlir/IR/BuiltinOps.h"

namespace stairwell::onnx {

/// The functions that are still at the onnx level: those with onnx ops, and imported graphs that
/// only pass their inputs on.
llvm::SmallVector<mlir::FunctionOpInterface> functionsIn(mlir::ModuleOp module);

/// The name that the model gives an input, or else "arg0", "arg1" and so on.
std::string inputName(mlir::FunctionOpInterface function, unsigned index);

/// Erases the onnx ops that no result needs.
void eraseUnusedOps(mlir::FunctionOpInterface function);

/// Gives a function the types of the values that it returns.
void updateResultTypes(mlir::FunctionOpInterface function);

} // namespace stairwell::onnx
