#pragma once

#include "compiler_core/kernel/transforms/memory/ChainSearch.h"

namespace stairwell::kernel {

/// Each plan of a frontier is at most this part of the one before.
inline constexpr double frontierStep = 0.8;

struct BandPlan {
  /// With its joins as the plan has them, and all tensors whole. It lasts as long as the planner.
  const Footprint *footprint = nullptr;
  std::vector<PlannedChain> chains{};
  /// The joins outside its chains that no longer have parts in place.
  std::vector<AssembleOp> copying{};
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

private:
  /// The function when certain joins give up their buffers, so that chains can pass them.
  struct Variant {
    int64_t findLeastBytes() const;

    Footprint footprint;
    /// By their last step.
    std::vector<std::vector<PlannedChain>> chains{};
    /// What each step costs more than before, if it is in no chain.
    std::vector<double> extras{};
    int64_t leastBytes = 0;
  };

  /// With the price by which plans are compared.
  std::pair<BandPlan, double> fastestOf(const Variant &variant, int64_t budget) const;
  int64_t wholeBytes() const { return variants.front().footprint.peak(); }

  std::vector<Variant> variants;
  double wholeCost = 1;
  int64_t leastBytes = INT64_MAX;
};

} // namespace stairwell::kernel
