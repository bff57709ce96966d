#pragma once

#include <cstdint>
#include <map>

namespace stairwell::pooling {

/// The height of what has been stacked so far, at each step.
template <typename Height>
class Skyline {
public:
  explicit Skyline(const Height &ground) : heights{{0, ground}} {}

  /// Lays a buffer on all that is there during [lower, upper), and returns its offset. `rule` has
  /// `max` and `add` for heights.
  template <typename Rule>
  Height stack(int64_t lower, int64_t upper, const Height &size, Rule &rule) {
    const auto end = splitAt(upper), begin = splitAt(lower);
    Height offset = begin->second;
    for (auto next = std::next(begin); next != end; next = heights.erase(next))
      offset = rule.max(offset, next->second);
    begin->second = rule.add(offset, size);
    return offset;
  }

  template <typename Rule>
  Height top(Rule &rule) const {
    Height highest = heights.begin()->second;
    for (const auto &[step, height] : heights)
      highest = rule.max(highest, height);
    return highest;
  }

private:
  auto splitAt(int64_t step) {
    return heights.try_emplace(step, std::prev(heights.upper_bound(step))->second).first;
  }

  /// Each holds from its step until the next one's.
  std::map<int64_t, Height> heights;
};

} // namespace stairwell::pooling
