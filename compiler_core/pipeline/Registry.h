#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace stairwell {

/// Adds every upstream dialect and extension, and Stairwell's own dialects.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds every upstream pass and Stairwell's own to the global registry. Safe to call again.
void registerPasses();

} // namespace stairwell
