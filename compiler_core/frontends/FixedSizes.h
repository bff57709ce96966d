#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Gives the arguments of `entry`, which may be null, the recipe's `dims` and `shapes`. A shape
/// that fixes a named size fixes it in the inputs that get no shape, unless `dims` or another
/// shape says otherwise. Names that the function lacks are errors.
llvm::Error fixSizes(mlir::func::FuncOp entry, const records::Recipe &recipe);

} // namespace stairwell
