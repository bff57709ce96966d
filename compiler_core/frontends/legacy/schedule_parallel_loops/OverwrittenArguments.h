#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace stairwell {

/// Gives `krnl.overwritten` to each argument of the function that `nest` fills before anything else
/// uses it, so that the entry point need not copy its old contents. Its loops count from 0 by 1.
void markOverwrittenArguments(mlir::scf::ParallelOp nest);

} // namespace stairwell
