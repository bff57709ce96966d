#include "compiler_core/records/Timing.h"

#include <algorithm>
#include <cmath>

namespace stairwell {

double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

TimeRatio TimeRatio::of(std::span<const std::vector<double>> rounds) {
  // Where code and buffers happen to lie moves a time this much, however often it is taken.
  constexpr double leastSpread = 0.02;
  std::vector<double> all;
  for (const std::vector<double> &round : rounds)
    all.insert(all.end(), round.begin(), round.end());
  std::ranges::sort(all);
  const double ratio = medianOf(all), count = all.size();
  const auto outside = static_cast<size_t>(std::max(0.0, (count - 1.96 * std::sqrt(count)) / 2));
  double spread = std::max(leastSpread * ratio, (all.rbegin()[outside] - all[outside]) / 2);
  for (const std::vector<double> &round : rounds)
    spread = std::max(spread, std::abs(medianOf(round) - ratio));
  return {ratio, spread};
}

TimeRatio::Verdict TimeRatio::verdict() const {
  return std::abs(ratio - 1) <= spread ? Verdict::WithinNoise
         : ratio < 1                   ? Verdict::Faster
                                       : Verdict::Slower;
}

} // namespace stairwell
