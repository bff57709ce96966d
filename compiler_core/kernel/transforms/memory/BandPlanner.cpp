// What a chain needs of the pool does not depend on the other chains, so a plan is a shortest path.
// A join with parts in place does tie distant steps together: its whole buffer lasts from the first
// part on. So the path is sought with the joins as they are, and again with the largest given up.

#include "compiler_core/kernel/transforms/memory/BandPlanner.h"

#include "compiler_core/kernel/schedule/BandCosts.h"

#include <set>

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// The cost model cannot tell a smaller loss from none.
constexpr double unnoticedShare = 0.01;
/// Where it is not needed, a chain must gain this part of its cost: the cost model may be off.
constexpr double doubtedShare = 0.024;
constexpr size_t mostVariants = 4;
/// A buffer below this part of the smallest pool is not what holds it there.
constexpr int64_t negligibleShare = 8;

/// For each join, the bytes of the buffer that it shares; more than any, if it shares none.
DenseMap<Operation *, int64_t> sharedBytesOf(Block &graph) {
  const Housing housing(graph);
  DenseMap<Operation *, int64_t> bytes;
  for (AssembleOp join : graph.getOps<AssembleOp>())
    if (!join.getFill())
      bytes[join] = join.getInPlace().empty() && !housing.homeOf(join)
                        ? INT64_MAX
                        : pooledBytesOf(housing.wholeOf(join));
  return bytes;
}

double costOfGivingUp(AssembleOp join, const krnl::Target &target) {
  int64_t bytes = 0;
  for (int64_t part : join.getInPlace())
    bytes += pooledBytesOf(join.getParts()[part]);
  return costOfJoining(bytes, std::ssize(join.getInPlace()), target);
}

} // namespace

BandPlanner::BandPlanner(Block &graph, const krnl::Target &target) {
  ChainSearch search(Footprint(graph), target);
  wholeCost += search.wholeCost();
  const DenseMap<Operation *, int64_t> shared = sharedBytesOf(graph);
  std::set<int64_t, std::greater<>> sizes{INT64_MAX};
  for (int64_t bytes : llvm::make_second_range(shared))
    sizes.insert(bytes);
  for (int64_t size : sizes) {
    if (variants.size() == mostVariants || size < leastBytes / negligibleShare)
      break;
    DenseSet<Operation *> copying;
    for (auto [join, bytes] : shared)
      if (bytes >= size)
        copying.insert(join);
    Variant &variant = variants.emplace_back(Variant{Footprint(graph, Housing(graph, copying))});
    variant.chains = search.chainsIn(variant.footprint, copying);
    for (const Footprint::Step &step : variant.footprint.steps)
      variant.extras.push_back(
          copying.contains(step.op) ? costOfGivingUp(cast<AssembleOp>(step.op), target) : 0);
    variant.leastBytes = variant.findLeastBytes();
    leastBytes = std::min(leastBytes, variant.leastBytes);
  }
}

int64_t BandPlanner::Variant::findLeastBytes() const {
  std::vector<int64_t> least{0};
  for (auto [step, ending] : llvm::enumerate(chains)) {
    int64_t best = std::max(least.back(), footprint.bytesAt(step));
    for (const PlannedChain &chain : ending)
      best = std::min(best, std::max(least[chain.first], chain.bytes));
    least.push_back(best);
  }
  return least.back();
}

std::pair<BandPlan, double> BandPlanner::fastestOf(const Variant &variant, int64_t budget) const {
  const Footprint &footprint = variant.footprint;
  struct Path {
    double extra = 0, price = 0;
    /// The one that it ends with; null for a whole kernel.
    const PlannedChain *chain = nullptr;
  };
  std::vector<Path> best(1);
  for (auto [step, ending, extra] : llvm::enumerate(variant.chains, variant.extras)) {
    Path path{best.back().extra + extra,
              footprint.bytesAt(step) <= budget ? best.back().price + extra : INFINITY};
    for (const PlannedChain &chain : ending) {
      const double price = best[chain.first].price + chain.extra + doubtedShare * chain.cost;
      if (chain.bytes <= budget && price < path.price)
        path = {best[chain.first].extra + chain.extra, price, &chain};
    }
    best.push_back(path);
  }
  BandPlan plan{.footprint = &footprint, .timeRatio = 1 + best.back().extra / wholeCost};
  for (int end = footprint.steps.size(); end > 0;) {
    const PlannedChain *chain = best[end].chain;
    plan.bytes = std::max(plan.bytes, chain ? chain->bytes : footprint.bytesAt(end - 1));
    if (chain)
      plan.chains.push_back(*chain);
    else if (variant.extras[end - 1] > 0)
      plan.copying.push_back(cast<AssembleOp>(footprint.steps[end - 1].op));
    end = chain ? chain->first : end - 1;
  }
  std::ranges::reverse(plan.chains);
  return {std::move(plan), best.back().price};
}

BandPlan BandPlanner::fastestWithin(int64_t budget) const {
  budget = std::max(budget, leastBytes);
  std::vector<std::pair<BandPlan, double>> fitting;
  for (const Variant &variant : variants)
    if (variant.leastBytes <= budget)
      fitting.push_back(fastestOf(variant, budget));
  return llvm::min_element(fitting, llvm::less_second())->first;
}

BandPlan BandPlanner::smallestAtNoCost() const {
  BandPlan smallest = fastestWithin(wholeBytes());
  for (int64_t tooSmall = leastBytes - 1; 100 * tooSmall < 99 * (smallest.bytes - 1);) {
    const int64_t budget = (tooSmall + smallest.bytes) / 2;
    if (BandPlan plan = fastestWithin(budget); plan.timeRatio <= 1 + unnoticedShare)
      smallest = std::move(plan);
    else
      tooSmall = budget;
  }
  return smallest;
}

std::vector<BandPlan> BandPlanner::frontier() const {
  std::vector<BandPlan> plans{fastestWithin(wholeBytes())};
  while (plans.back().bytes > leastBytes)
    plans.push_back(fastestWithin(static_cast<int64_t>(frontierStep * plans.back().bytes)));
  return plans;
}

} // namespace stairwell::kernel
