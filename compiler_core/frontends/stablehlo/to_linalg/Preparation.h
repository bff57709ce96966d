#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace stairwell::stablehlo {

/// Restates or removes what neither converter takes, and marks the scans.
mlir::LogicalResult prepareForConverter(mlir::ModuleOp module);

} // namespace stairwell::stablehlo
