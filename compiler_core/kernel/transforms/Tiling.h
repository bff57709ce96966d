#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace stairwell::kernel {

/// Gives `kernel.formula` MLIR's TilingInterface, over the dimensions that each of its results has
/// as an axis. A tile has no schedule.
void registerTiling(mlir::DialectRegistry &registry);

} // namespace stairwell::kernel
