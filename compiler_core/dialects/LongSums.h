#pragma once

#include <cstdint>

namespace stairwell {

/// A running sum of this many f32 terms is within 1e-4 of the sum of their magnitudes, whatever
/// they are. Without a limit, the mean of a flat picture of 1500x1500 would be off by two per cent.
inline constexpr int64_t longestNarrowSum = 1536;

} // namespace stairwell
