// The search starts from the best greedy plan and improves it in two ways, until it meets the lower
// bound or has spent its budget. Reordering repeats the greedy pass, each time moving the buffers
// that stuck out towards the front; it is cheap, scales, and settles most networks. The skyline
// search then tries capacities between the bound and the best plan; it solves the tightly packed
// problems.

#include "compiler_core/memory/placement/Placement.h"

#include "compiler_core/memory/placement/LowestFit.h"
#include "compiler_core/memory/placement/SkylineSearch.h"

#include <algorithm>

namespace stairwell::memory {
namespace {

/// The skyline search recurses once for each buffer.
constexpr int mostSkylineBuffers = 12'000;

template <typename Rule>
std::vector<double> prioritiesBy(const Problem &problem, Rule rule) {
  std::vector<double> priorities;
  for (const Buffer &buffer : problem.buffers)
    priorities.push_back(static_cast<double>(rule(buffer)));
  return priorities;
}

int64_t earliness(const Buffer &buffer) { return -buffer.lower; }
int64_t size(const Buffer &buffer) { return buffer.size; }
int64_t length(const Buffer &buffer) { return buffer.upper - buffer.lower; }

class Search {
public:
  Search(const Problem &problem, int64_t budget, int64_t limit)
      : problem(problem), bound(problem.lowerBound),
        // Steps miss the cache on large problems, and more of them gain little there.
        budget(budget * 1'000'000 / (problem.count() > 2000 ? 8 : 1)), limit(limit) {}

  std::vector<int64_t> run() {
    offer(placeAtLowestFit(problem, prioritiesBy(problem, size), work));
    if (isFinished())
      return best;
    offer(placeAtLowestFit(problem, prioritiesBy(problem, earliness), work));
    const bool suitsSkyline = problem.isSparse && problem.count() <= mostSkylineBuffers;
    reorder(prioritiesBy(problem, size), suitsSkyline ? 12 : 200);
    reorder(prioritiesBy(problem, length), suitsSkyline ? 12 : 200);
    if (suitsSkyline)
      searchSkyline();
    return best;
  }

private:
  /// The last two percent are worth a moment, but not a wait.
  int64_t workLeft() const {
    const bool isClose = height <= limit && height - problem.lowerBound <= problem.lowerBound / 50;
    return (isClose ? budget / 50 : budget) - work;
  }
  bool isFinished() const { return height <= bound || workLeft() <= 0; }

  void offer(const std::vector<int64_t> &offsets) {
    if (best.empty() || problem.height(offsets) < height) {
      best = offsets;
      height = problem.height(offsets);
    }
  }

  void reorder(std::vector<double> priorities, int rounds) {
    for (int round = 0; round < rounds && !isFinished(); ++round) {
      const std::vector<int64_t> offsets = placeAtLowestFit(problem, priorities, work);
      offer(offsets);
      const int64_t goal = (bound + height) / 2;
      for (int i = 0; i < problem.count(); ++i)
        if (offsets[i] + problem.buffers[i].size > goal)
          priorities[i] *= 1.6;
    }
  }

  void searchSkyline() {
    SkylineSearch skyline(problem);
    const int64_t earlierWork = work;
    int64_t misses = 0;
    for (int64_t round = 0; !isFinished(); ++round) {
      // The bound itself is often easier than a little more, since it prunes harder.
      const bool aimsAtBound = round % (work < budget / 20 ? 2 : 11) == 0;
      const int64_t capacity =
          aimsAtBound
              ? bound
              : height - 1 - (height - bound) / (std::min<int64_t>(2 + misses, 10) + misses / 100);
      switch (skyline.attempt(std::max(capacity, bound), workLeft())) {
      case SkylineSearch::Outcome::Found:
        offer(skyline.offsets());
        misses = 0;
        break;
      case SkylineSearch::Outcome::Impossible:
        bound = std::max(capacity, bound) + 1;
        break;
      case SkylineSearch::Outcome::GaveUp:
        misses += !aimsAtBound;
        break;
      }
      work = earlierWork + skyline.work();
    }
  }

  const Problem &problem;
  /// No plan is lower than this.
  int64_t bound;
  int64_t budget, limit;
  int64_t work = 0;
  std::vector<int64_t> best;
  int64_t height = 0;
};

std::vector<int64_t> solve(const Problem &problem, const PlacementOptions &options) {
  int64_t work = 0;
  switch (options.strategy) {
  case Strategy::FirstFit:
    return placeAtLowestFit(problem, prioritiesBy(problem, earliness), work);
  case Strategy::GreedyBySize:
    return placeAtLowestFit(problem, prioritiesBy(problem, size), work);
  case Strategy::Search:
    return Search(problem, options.budget, options.limit / options.alignment).run();
  case Strategy::NoReuse:
    break;
  }
  std::vector<int64_t> offsets;
  int64_t top = 0;
  for (const Buffer &buffer : problem.buffers) {
    offsets.push_back(top);
    top += buffer.size;
  }
  return offsets;
}

bool takesSpace(const Buffer &buffer) { return buffer.size > 0 && buffer.lower < buffer.upper; }

} // namespace

std::optional<Strategy> parseStrategy(std::string_view name) {
  if (name == "no-reuse")
    return Strategy::NoReuse;
  if (name == "first-fit")
    return Strategy::FirstFit;
  if (name == "greedy-by-size")
    return Strategy::GreedyBySize;
  if (name == "search")
    return Strategy::Search;
  return std::nullopt;
}

Placement place(std::span<const Buffer> buffers, const PlacementOptions &options) {
  std::vector<Buffer> inUnits;
  for (const Buffer &buffer : buffers)
    if (takesSpace(buffer))
      inUnits.push_back({buffer.lower, buffer.upper, (buffer.size - 1) / options.alignment + 1});
  const Problem problem(inUnits);
  const std::vector<int64_t> offsets = solve(problem, options);

  Placement placement{.poolBytes = problem.height(offsets) * options.alignment};
  auto next = offsets.begin();
  for (const Buffer &buffer : buffers) {
    placement.offsets.push_back(takesSpace(buffer) ? *next++ * options.alignment : 0);
    placement.poolBytes = std::max(placement.poolBytes, buffer.size);
  }
  return placement;
}

int64_t lowerBound(std::span<const Buffer> buffers) {
  std::vector<std::pair<int64_t, int64_t>> changes;
  for (const Buffer &buffer : buffers) {
    if (!takesSpace(buffer))
      continue;
    changes.emplace_back(buffer.lower, buffer.size);
    changes.emplace_back(buffer.upper, -buffer.size);
  }
  std::ranges::sort(changes);
  int64_t live = 0, peak = 0;
  for (const auto &[time, change] : changes) {
    live += change;
    peak = std::max(peak, live);
  }
  return peak;
}

} // namespace stairwell::memory
