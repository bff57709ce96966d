#pragma once

#include "compiler_core/memory/placement/Problem.h"

#include <random>

namespace stairwell::memory {

/// A backtracking search for offsets under a given capacity. The problem must be sparse.
class SkylineSearch {
public:
  enum class Outcome { Found, Impossible, GaveUp };

  explicit SkylineSearch(const Problem &problem);

  /// One attempt, of about `allowedWork` steps at most. Each attempt takes another way.
  Outcome attempt(int64_t newCapacity, int64_t allowedWork);

  /// The plan, after an attempt that found one.
  const std::vector<int64_t> &offsets() const { return low; }
  /// The steps that all attempts took.
  int64_t work() const { return steps; }

private:
  /// How an attempt orders its choices. No one way suits every problem.
  enum class Tactic { LongestFromBottom, TroubleFirst, LargestFirst };
  struct Range {
    int64_t begin;
    int64_t end;
  };
  struct Change {
    int64_t *cell;
    int64_t oldValue;
  };

  void start();
  bool isExhausted() const { return steps > stepLimit || failuresLeft < 0; }
  bool solveParts(Range range);
  bool solve(Range range);
  std::pair<Range, int64_t> chooseValley(Range range);
  int chooseBuffer(Range valley, int64_t section);
  bool put(int buffer);
  bool lift(int buffer);
  bool liftFloating(Range valley);
  void raise(int buffer, int64_t offset);
  bool settle();
  void set(int64_t &cell, int64_t value);
  void undoTo(size_t mark);

  const Problem &problem;
  int64_t capacity = 0;
  int64_t steps = 0;
  int64_t stepLimit = 0;
  int64_t failuresLeft = 0;
  Tactic tactic = Tactic::TroubleFirst;
  std::optional<Tactic> lastWinner;
  int attempts = 0;
  std::mt19937 random;

  // For each buffer.
  std::vector<int64_t> low, rest, isPlaced;
  std::vector<double> priority;
  // For each section.
  std::vector<int64_t> floor, remaining, crossing;
  std::vector<double> blame;

  std::vector<Change> trail;
  Range unsettled{};
};

} // namespace stairwell::memory
