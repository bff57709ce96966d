#include "compiler_core/memory/placement/LowestFit.h"

#include <algorithm>
#include <numeric>

namespace stairwell::memory {
namespace {

struct Placed {
  int64_t offset;
  Buffer buffer;
};

int64_t lowestGap(std::span<const Placed> byOffset, const Buffer &buffer) {
  int64_t offset = 0;
  for (const Placed &other : byOffset) {
    if (other.offset >= offset + buffer.size)
      break;
    const bool conflicts =
        (other.buffer.lower < buffer.upper) & (buffer.lower < other.buffer.upper);
    offset = std::max(offset, (other.offset + other.buffer.size) * conflicts);
  }
  return offset;
}

} // namespace

std::vector<int64_t> placeAtLowestFit(const Problem &problem, std::span<const double> priorities,
                                      int64_t &work) {
  std::vector<int> order(problem.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(-priorities[i], i); });

  std::vector<int64_t> offsets(problem.count(), -1);
  std::vector<Placed> obstacles;
  for (int i : order) {
    const Buffer &buffer = problem.buffers[i];
    if (problem.isSparse) {
      obstacles.clear();
      for (int other : problem.conflicts[i])
        if (offsets[other] >= 0)
          obstacles.push_back({offsets[other], problem.buffers[other]});
      std::ranges::sort(obstacles, {}, &Placed::offset);
      offsets[i] = lowestGap(obstacles, buffer);
      work += 80 + 24 * std::ssize(obstacles);
    } else {
      // With many conflicts, one sorted list of everything is cheaper than a sort for each buffer.
      offsets[i] = lowestGap(obstacles, buffer);
      obstacles.insert(std::ranges::upper_bound(obstacles, offsets[i], {}, &Placed::offset),
                       {offsets[i], buffer});
      work += std::ssize(obstacles);
    }
  }
  return offsets;
}

} // namespace stairwell::memory
