#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Finds the inputs of `entry` that decide a rank or axes, and returns their names. If the recipe
/// gives inputs, those get the shapes that they have there and, for onnx-specialize, their values.
llvm::Expected<std::vector<std::string>> bindDecidingInputs(mlir::func::FuncOp entry,
                                                            const records::Recipe &recipe);

} // namespace stairwell
