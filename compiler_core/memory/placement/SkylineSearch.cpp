// Depth-first search that fills the pool from the bottom, in the manner of MiniMalloc (Moffitt,
// ASPLOS 2023), with the failure-driven ordering and restarts of constraint solvers.
//
// Any plan can be pushed down until each buffer rests on another or on offset 0, so only such plans
// are tried. For an unplaced buffer, `rest` is the top of the placed buffers under it, and `low`
// the lowest offset still open to it; it floats while low > rest. A section's `floor` is the least
// `low` in it. A valley is a run of sections with equal floors, between higher ones.
//
// One step takes a buffer that rests in a valley, and either puts it there or, when that fails,
// lifts it to float on something not yet placed. A branch fails when some section's floor plus its
// `remaining` bytes passes the capacity. When no unplaced buffer is `crossing` a boundary, the two
// sides are solved apart. Each failure adds to its section's `blame`, which draws later attempts to
// start there.
//
// An early mistake takes very long to undo by backtracking, so attempts are short and randomised.
// They can prove a capacity impossible on small problems only.

#include "compiler_core/memory/placement/SkylineSearch.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace stairwell::memory {
namespace {

constexpr int64_t unreachable = std::numeric_limits<int64_t>::max() / 2;

} // namespace

SkylineSearch::SkylineSearch(const Problem &problem)
    : problem(problem), priority(problem.count()), blame(problem.sectionCount(), 1) {}

SkylineSearch::Outcome SkylineSearch::attempt(int64_t newCapacity, int64_t allowedWork) {
  capacity = newCapacity;
  stepLimit = steps + allowedWork;
  start();
  if (solveParts({0, problem.sectionCount()})) {
    lastWinner = tactic;
    return Outcome::Found;
  }
  return isExhausted() ? Outcome::GaveUp : Outcome::Impossible;
}

void SkylineSearch::start() {
  low.assign(problem.count(), 0);
  rest = isPlaced = low;
  floor.assign(problem.sectionCount(), 0);
  crossing = floor;
  remaining = problem.load;
  trail.clear();
  unsettled = {unreachable, 0};

  ++attempts;
  tactic = lastWinner && attempts % 2 == 0 ? *lastWinner : static_cast<Tactic>(attempts % 3);
  failuresLeft = std::max(problem.count(), 100) / (tactic == Tactic::LongestFromBottom ? 1 : 3);
  for (double &weight : blame)
    weight = 1 + (weight - 1) * 0.9;
  for (int i = 0; i < problem.count(); ++i) {
    const Buffer &buffer = problem.buffers[i];
    priority[i] = 0;
    for (int64_t section = buffer.lower; section < buffer.upper; ++section) {
      crossing[section] += section + 1 < buffer.upper;
      priority[i] += tactic == Tactic::LongestFromBottom ? 1 : blame[section];
    }
    if (tactic == Tactic::LargestFirst)
      priority[i] *= static_cast<double>(buffer.size);
    priority[i] *= 1 + 0.3 * static_cast<double>(random()) / 0x1p32;
    steps += 10 + buffer.upper - buffer.lower;
  }
}

bool SkylineSearch::solveParts(Range range) {
  steps += range.end - range.begin;
  std::vector<std::pair<double, Range>> parts;
  double worstBlame = 0;
  for (int64_t section = range.begin, begin = section; section < range.end; ++section) {
    worstBlame = std::max(worstBlame, blame[section]);
    if (crossing[section] > 0)
      continue;
    if (remaining[section] > 0)
      parts.push_back({worstBlame, {begin, section + 1}});
    begin = section + 1;
    worstBlame = 0;
  }
  // The part that is likeliest to fail goes first, so that no work is spent on the others.
  std::ranges::sort(parts, {},
                    [](const auto &part) { return std::pair(-part.first, part.second.begin); });
  return std::ranges::all_of(parts, [&](const auto &part) { return solve(part.second); });
}

bool SkylineSearch::solve(Range range) {
  while (!isExhausted()) {
    const auto [valley, section] = chooseValley(range);
    const int buffer = chooseBuffer(valley, section);
    if (buffer < 0) {
      if (!liftFloating(valley))
        return false;
      continue;
    }
    const size_t mark = trail.size();
    if (put(buffer) && solveParts(range))
      return true;
    undoTo(mark);
    if (!lift(buffer))
      return false;
  }
  return false;
}

std::pair<SkylineSearch::Range, int64_t> SkylineSearch::chooseValley(Range range) {
  steps += 2 * (range.end - range.begin);
  std::pair<Range, int64_t> best;
  std::pair<int64_t, double> bestScore{-unreachable, 0};
  for (int64_t begin = range.begin, end = begin; begin < range.end; begin = end) {
    while (end < range.end && floor[end] == floor[begin])
      ++end;
    if ((begin > range.begin && floor[begin - 1] < floor[begin]) ||
        (end < range.end && floor[end] < floor[begin]))
      continue;
    for (int64_t section = begin; section < end; ++section) {
      const auto slack = static_cast<double>(capacity - floor[section] - remaining[section]);
      const std::pair<int64_t, double> score =
          tactic == Tactic::LongestFromBottom
              ? std::pair(-floor[section], -slack)
              : std::pair(int64_t{0},
                          blame[section] / (slack + 0.01 * static_cast<double>(capacity)));
      if (score > bestScore) {
        bestScore = score;
        best = {{begin, end}, section};
      }
    }
  }
  return best;
}

int SkylineSearch::chooseBuffer(Range valley, int64_t section) {
  const int64_t level = floor[section];
  int best = -1;
  double bestScore = 0;
  auto consider = [&](int64_t where) {
    steps += std::ssize(problem.buffersInSection[where]);
    for (int i : problem.buffersInSection[where]) {
      if (isPlaced[i] || low[i] != level || rest[i] != level)
        continue;
      const Buffer &buffer = problem.buffers[i];
      const int wallsTouched = (buffer.lower == valley.begin) + (buffer.upper == valley.end);
      const double score =
          priority[i] * (tactic == Tactic::LongestFromBottom ? 1 : 1 + wallsTouched);
      if (score > bestScore) {
        bestScore = score;
        best = i;
      }
    }
  };
  consider(section);
  for (int64_t other = valley.begin; best < 0 && other < valley.end; ++other)
    consider(other);
  return best;
}

bool SkylineSearch::put(int i) {
  const Buffer &buffer = problem.buffers[i];
  const int64_t top = low[i] + buffer.size;
  set(isPlaced[i], true);
  for (int64_t section = buffer.lower; section < buffer.upper; ++section) {
    set(remaining[section], remaining[section] - buffer.size);
    if (section + 1 < buffer.upper)
      set(crossing[section], crossing[section] - 1);
  }
  unsettled = {buffer.lower, buffer.upper};
  steps += std::ssize(problem.conflicts[i]);
  for (int other : problem.conflicts[i]) {
    if (isPlaced[other] || rest[other] >= top)
      continue;
    set(rest[other], top);
    raise(other, top);
  }
  return settle();
}

bool SkylineSearch::lift(int i) {
  const Buffer &buffer = problem.buffers[i];
  int64_t support = unreachable;
  steps += 2 * std::ssize(problem.conflicts[i]);
  for (int other : problem.conflicts[i])
    if (!isPlaced[other])
      support = std::min(support, low[other] + problem.buffers[other].size);
  // An identical buffer would fail in the same place.
  for (int other : problem.conflicts[i]) {
    const Buffer &twin = problem.buffers[other];
    if (!isPlaced[other] && twin.lower == buffer.lower && twin.upper == buffer.upper &&
        twin.size == buffer.size)
      raise(other, support);
  }
  raise(i, support);
  return settle();
}

/// Nothing rests in the valley, so what floats at its floor must lie on one of the higher buffers.
bool SkylineSearch::liftFloating(Range valley) {
  const int64_t level = floor[valley.begin];
  int64_t support = unreachable;
  for (int64_t section = valley.begin; section < valley.end; ++section) {
    steps += 2 * std::ssize(problem.buffersInSection[section]);
    for (int i : problem.buffersInSection[section])
      if (!isPlaced[i] && low[i] > level)
        support = std::min(support, low[i] + problem.buffers[i].size);
  }
  for (int64_t section = valley.begin; section < valley.end; ++section)
    for (int i : problem.buffersInSection[section])
      if (!isPlaced[i] && low[i] == level)
        raise(i, support);
  return settle();
}

void SkylineSearch::raise(int i, int64_t offset) {
  if (low[i] >= offset)
    return;
  set(low[i], offset);
  unsettled.begin = std::min(unsettled.begin, problem.buffers[i].lower);
  unsettled.end = std::max(unsettled.end, problem.buffers[i].upper);
}

/// Brings the floors up to date, and tells whether every section can still hold its buffers.
bool SkylineSearch::settle() {
  const Range range = std::exchange(unsettled, {unreachable, 0});
  bool fits = true;
  for (int64_t section = range.begin; section < range.end; ++section) {
    if (remaining[section] == 0)
      continue;
    int64_t lowest = unreachable;
    for (int i : problem.buffersInSection[section]) {
      ++steps;
      lowest = std::min(lowest, isPlaced[i] ? unreachable : low[i]);
      if (lowest == floor[section])
        break;
    }
    if (lowest == floor[section])
      continue;
    set(floor[section], lowest);
    if (lowest + remaining[section] > capacity) {
      blame[section] += 1;
      fits = false;
    }
  }
  failuresLeft -= !fits;
  return fits;
}

void SkylineSearch::set(int64_t &cell, int64_t value) {
  steps += 3;
  trail.push_back({&cell, cell});
  cell = value;
}

void SkylineSearch::undoTo(size_t mark) {
  for (; trail.size() > mark; trail.pop_back())
    *trail.back().cell = trail.back().oldValue;
}

} // namespace stairwell::memory
