#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

#include "mlir/IR/BuiltinOps.h"

namespace stairwell::onnx {

/// What is left of a graph whose every op has become a formula.
bool holdsOnlyKernels(mlir::FunctionOpInterface function);

/// The functions that are still at the onnx level: those with onnx ops or only kernels, and
/// imported graphs that only pass their inputs on.
llvm::SmallVector<mlir::FunctionOpInterface> functionsIn(mlir::ModuleOp module);

/// The name that the model gives an input, or else "arg0", "arg1" and so on.
std::string inputName(mlir::FunctionOpInterface function, unsigned index);

/// Erases the onnx ops and the kernels that no result needs.
void eraseUnusedOps(mlir::FunctionOpInterface function);

/// Gives a function the types of the values that it returns.
void updateResultTypes(mlir::FunctionOpInterface function);

} // namespace stairwell::onnx
