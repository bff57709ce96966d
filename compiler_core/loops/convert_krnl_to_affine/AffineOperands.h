#pragma once

#include "mlir/IR/Operation.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace stairwell {

/// Inside a krnl.iterate every index value is a valid affine symbol; inside an affine.for it is
/// not. This restates the affine ops in `function` over valid dims and symbols, and lowers those
/// that cannot be with `affineToStandard`.
void repairAffineOperands(mlir::Operation *function,
                          const mlir::FrozenRewritePatternSet &affineToStandard);

} // namespace stairwell
