#pragma once

#include <span>

namespace stairwell {

struct alignas(64) CacheLines {
  float values[128] = {};
};

/// Loops of a few milliseconds that wait for nothing but one part of the machine.
struct PeakLoops {
  /// Gives the floating-point operations that it did.
  double (*multiply)();
  /// These give the bytes that they read and wrote.
  double (*read)(std::span<CacheLines>);
  double (*update)(std::span<CacheLines>);
};

/// The machine must have such vectors.
PeakLoops peakLoopsFor(int vectorBytes, bool hasFma);

} // namespace stairwell
