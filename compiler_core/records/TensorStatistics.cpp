#include "compiler_core/records/TensorStatistics.h"

#include "compiler_core/records/TensorValues.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace stairwell {

TensorStatistics statisticsOf(const records::Tensor &tensor) {
  TensorStatistics statistics{.count = elementCount(tensor)};
  // Welford's update: a sum of squares would cancel when the mean is far from zero.
  double finiteCount = 0;
  double squaredDistances = 0;
  for (int64_t index = 0; index < statistics.count; ++index) {
    double value = valueAt(tensor, index);
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? statistics.nanCount : statistics.infinityCount);
      continue;
    }
    if (finiteCount++ == 0)
      statistics.minimum = statistics.maximum = value;
    statistics.zeroCount += value == 0;
    statistics.minimum = std::min(statistics.minimum, value);
    statistics.maximum = std::max(statistics.maximum, value);
    double distance = value - statistics.mean;
    statistics.mean += distance / finiteCount;
    squaredDistances += distance * (value - statistics.mean);
  }
  statistics.deviation = finiteCount > 0 ? std::sqrt(squaredDistances / finiteCount) : 0;
  return statistics;
}

std::vector<int64_t> histogramOf(const records::Tensor &tensor, const TensorStatistics &statistics,
                                 int bins) {
  std::vector<int64_t> counts(bins);
  // Halves, since the whole range of doubles is wider than the largest double.
  double lowest = statistics.minimum / 2;
  double width = statistics.maximum / 2 - lowest;
  for (int64_t index = 0; index < statistics.count && bins > 0; ++index) {
    double value = valueAt(tensor, index);
    if (!std::isfinite(value))
      continue;
    double fraction = width > 0 ? (value / 2 - lowest) / width : 0;
    ++counts[std::clamp(static_cast<int>(fraction * bins), 0, bins - 1)];
  }
  return counts;
}

std::vector<int64_t> largestValues(const records::Tensor &tensor, int64_t count) {
  // Values are negated, so that the set starts with the largest, and of equals the earliest.
  std::set<std::pair<double, int64_t>> best;
  for (int64_t index = 0, end = elementCount(tensor); index < end && count > 0; ++index) {
    double key = -valueAt(tensor, index);
    if (std::isnan(key) || (std::ssize(best) == count && key >= best.rbegin()->first))
      continue;
    best.emplace(key, index);
    if (std::ssize(best) > count)
      best.erase(std::prev(best.end()));
  }
  std::vector<int64_t> indices;
  for (auto [key, index] : best)
    indices.push_back(index);
  return indices;
}

} // namespace stairwell
