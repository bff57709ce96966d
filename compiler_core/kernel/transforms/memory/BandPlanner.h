#pragma once

#include "compiler_core/kernel/transforms/memory/Footprint.h"
#include "compiler_core/loops/ir/Target.h"

namespace stairwell::kernel {

/// Steps of a `Footprint` that run as one `kernel.bands`.
struct PlannedChain {
  int first = 0, last = 0;
  unsigned dim = 0;
  int64_t rows = 0;
  /// The pool while it runs.
  int64_t bytes = 0;
  /// What its kernels are expected to take whole, and what bands add to that or save.
  double cost = 0, extra = 0;
};

struct BandPlan {
  std::vector<PlannedChain> chains;
  int64_t bytes = 0;
  /// Its expected time, over that with whole tensors.
  double timeRatio = 1;
};

/// Chooses which kernels of a function run in bands, and how many rows those have.
class BandPlanner {
public:
  BandPlanner(mlir::Block &graph, const krnl::Target &target);

  /// The smallest that is not expected to be slower than whole tensors.
  BandPlan smallestAtNoCost() const;
  /// The smallest of all, if none is within the budget.
  BandPlan fastestWithin(int64_t budget) const;
  /// From whole tensors to the smallest plan, each the fastest of its size.
  std::vector<BandPlan> frontier() const;

  const Footprint footprint;

private:
  int64_t findLeastBytes() const;

  /// By their last step.
  std::vector<std::vector<PlannedChain>> candidates;
  double wholeCost = 1;
  int64_t leastBytes = 0;
};

} // namespace stairwell::kernel
