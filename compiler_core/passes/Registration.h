#pragma once

namespace stairwell {

/// Adds Stairwell's own passes to MLIR's global pass registry.
void registerStairwellPasses();

} // namespace stairwell
