#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// An edit in a workspace names its weights and does not hold them. Calls `bind`, which gives each
/// key in the context its bytes, and makes those of `weights` that only 0.1.0's passes made.
llvm::Error bindWithReleasedWeights(llvm::ArrayRef<mlir::DenseResourceElementsAttr> weights,
                                    llvm::function_ref<llvm::Error()> bind);

} // namespace stairwell
