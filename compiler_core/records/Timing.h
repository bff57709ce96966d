#pragma once

#include <span>
#include <vector>

namespace stairwell {

/// There must be a value.
double medianOf(std::vector<double> values);

/// One time over another, and how far that may be off either way.
struct TimeRatio {
  enum class Verdict { Faster, Slower, WithinNoise };

  double ratio = 1;
  double spread = 0;

  /// Each round has the ratios of its turns, taken on code and memory of its own. The spread is the
  /// 95% interval of their median, or what the rounds differ by if that is more, and at least 2%.
  static TimeRatio of(std::span<const std::vector<double>> rounds);
  Verdict verdict() const;
};

} // namespace stairwell
