#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace stairwell::memory {

/// A block of `size` bytes that is in use during the steps [lower, upper).
struct Buffer {
  int64_t lower = 0;
  int64_t upper = 0;
  int64_t size = 0;
};

enum class Strategy { NoReuse, FirstFit, GreedyBySize, Search };

/// The strategy that is spelled `no-reuse`, `first-fit`, `greedy-by-size` or `search`.
std::optional<Strategy> parseStrategy(std::string_view name);

struct PlacementOptions {
  Strategy strategy = Strategy::Search;
  /// Every offset is a multiple of it, and every size is rounded up to one.
  int64_t alignment = 1;
  /// The search's limit, in millions of elementary steps. It is not a time, so that every machine
  /// finds the same plan.
  int64_t budget = 3000;
  /// The search does not settle for a pool above this, however close to the lower bound.
  int64_t limit = INT64_MAX;
};

struct Placement {
  /// One for each buffer, in their order.
  std::vector<int64_t> offsets;
  int64_t poolBytes = 0;
};

/// Gives buffers that are alive at the same time disjoint bytes. Sizes are not negative, and their
/// sum is below 2^62.
Placement place(std::span<const Buffer> buffers, const PlacementOptions &options = {});

/// The largest sum of sizes alive at once, which no pool can be smaller than.
int64_t lowerBound(std::span<const Buffer> buffers);

} // namespace stairwell::memory
