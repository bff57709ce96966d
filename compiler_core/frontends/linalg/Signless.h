#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace stairwell {

/// Notes which of a function's arguments and results are unsigned, for its callers outside.
void markUnsigned(mlir::func::FuncOp function);

/// Upstream's lowerings put the sign into their ops, but leave it in signatures and constants, with
/// casts in between. This takes it out of every type.
void makeSignless(mlir::ModuleOp module);

/// The same elements in a type without a sign.
mlir::ElementsAttr withoutSign(mlir::ElementsAttr constant);

} // namespace stairwell
