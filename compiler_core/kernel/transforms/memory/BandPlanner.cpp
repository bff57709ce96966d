// Each run of kernels that can form a chain is sized and costed for several heights of band. What a
// chain needs of the pool does not depend on the other chains, so a plan is a shortest path.

#include "compiler_core/kernel/transforms/memory/BandPlanner.h"

#include "compiler_core/kernel/ir/Chain.h"
#include "compiler_core/kernel/schedule/BandCosts.h"

#include <map>

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr int longestChain = 48;
constexpr int64_t mostRounds = 512;
/// The cost model cannot tell a smaller loss from none.
constexpr double unnoticedShare = 0.008;
/// Each plan of a frontier is at most this part of the one before.
constexpr double frontierStep = 0.8;

SmallVector<int64_t> heightsFor(int64_t extent) {
  SmallVector<int64_t> heights;
  for (int64_t odd : {1, 3, 7})
    for (int64_t rows = odd; rows < extent; rows *= 2)
      if (rows * mostRounds >= extent && 4 * rows <= 3 * extent && (odd < 7 || extent % rows == 0))
        heights.push_back(rows);
  return heights;
}

struct Kernel {
  explicit Kernel(FormulaOp op, const krnl::Target &target)
      : formula(op), bandings(Banding::allOf(formula)), cost(estimateCost(formula, target)) {}

  const BandCost &costOf(const Chain::Member &member, int64_t rows, const krnl::Target &target) {
    auto [known, isNew] =
        bandCosts.try_emplace({member.banding.dim, rows, llvm::mod(member.lead, rows)});
    if (isNew)
      known->second = BandCost::of(formula, member.banding, rows, member.lead, target);
    return known->second;
  }

  Formula formula;
  SmallVector<Banding, 0> bandings;
  double cost;
  std::map<std::tuple<unsigned, int64_t, int64_t>, BandCost> bandCosts;
};

/// A chain that grows towards the start of the function, at all heights at once.
class GrowingChain {
public:
  GrowingChain(const Footprint &footprint, int last, const Banding &banding,
               const krnl::Target &target)
      : footprint(footprint), target(target), lastBanding(banding), first(last + 1), last(last),
        wholeBytes(footprint.steps[last].alive) {
    for (int64_t rows : heightsFor(banding.extent))
      heights.push_back({.rows = rows});
  }

  /// A view needs no more than this.
  void takeStep() {
    --first;
    bytesBefore = std::max(bytesBefore, footprint.bytesAt(first));
    for (unsigned position : footprint.steps[first].used)
      if (first < last && footprint.storages[position].upper == first + 1)
        wholeBytes += footprint.storages[position].bytes;
  }

  bool prepend(Kernel &kernel) {
    if (!chain.prepend(kernel.formula.op,
                       first > last ? ArrayRef(lastBanding) : ArrayRef(kernel.bandings)))
      return false;
    takeStep();
    const Chain::Member &member = chain.members.front();
    cost += kernel.cost;
    llvm::erase_if(heights, [&](const Height &own) { return own.rows % chain.grain != 0; });
    for (Height &height : heights) {
      const BandCost &own = kernel.costOf(member, member.rowsAt(height.rows), target);
      height.sum = {height.sum.extra + own.extra, height.sum.refetch + own.refetch,
                    height.sum.weightBytes + own.weightBytes};
    }
    for (OpResult result : member.op->getResults())
      if (const Footprint::Storage *storage = footprint.storageOf(result);
          storage && storage->upper <= last + 1)
        addWindow(*storage, member, result.getResultNumber());
    return !heights.empty();
  }

  /// Those that lower the pool or the time.
  void addCandidates(std::vector<PlannedChain> &candidates) const {
    for (const Height &height : heights) {
      const int64_t windowBytes = *llvm::max_element(height.windowBytes) + height.lastingBytes;
      const int64_t chainBytes = windowBytes + height.sum.weightBytes;
      double extra = height.sum.extra + (chainBytes > target.l2Bytes ? height.sum.refetch : 0) +
                     costOfCopies(height.copiedBytes, target) *
                         llvm::divideCeil(lastBanding.extent, height.rows);
      for (int64_t bytes : windowed)
        extra -= gainOfWindow(bytes, windowBytes, target);
      if (!windowed.empty() && (wholeBytes + windowBytes < bytesBefore || extra < 0))
        candidates.push_back(
            {first, last, lastBanding.dim, height.rows, wholeBytes + windowBytes, cost, extra});
    }
  }

private:
  struct Height {
    int64_t rows;
    BandCost sum{};
    /// Alive throughout, and copied in each round.
    int64_t lastingBytes = 0, copiedBytes = 0;
    /// At each step, from the last backwards.
    std::array<int64_t, longestChain> windowBytes{};
  };

  void addWindow(const Footprint::Storage &storage, const Chain::Member &member, unsigned result) {
    const int64_t halo = member.halos[result];
    auto bytesOf = [&](int64_t rows) {
      return llvm::alignTo(llvm::divideCeil(storage.bytes, member.banding.extent) * rows, 64);
    };
    wholeBytes -= storage.bytes;
    windowed.push_back(storage.bytes);
    for (Height &height : heights) {
      const int64_t window = bytesOf(member.rowsAt(height.rows) + halo);
      const bool slides = member.slides(result, height.rows);
      height.lastingBytes += slides ? window : bytesOf(halo);
      height.copiedBytes += (slides ? 1 : 2) * bytesOf(halo);
      for (int step : llvm::seq(first, slides ? first : storage.upper))
        height.windowBytes[last - step] += window;
    }
  }

  const Footprint &footprint;
  const krnl::Target &target;
  const Banding &lastBanding;
  Chain chain;
  int first, last;
  /// Of the tensors that stay whole while it runs, and of the peak that it replaces.
  int64_t wholeBytes, bytesBefore = 0;
  double cost = 0;
  SmallVector<int64_t> windowed;
  std::vector<Height> heights;
};

} // namespace

BandPlanner::BandPlanner(Block &graph, const krnl::Target &target)
    : footprint(graph), candidates(footprint.steps.size()) {
  std::vector<std::unique_ptr<Kernel>> kernels;
  for (const Footprint::Step &step : footprint.steps) {
    auto op = dyn_cast<FormulaOp>(step.op);
    kernels.push_back(op ? std::make_unique<Kernel>(op, target) : nullptr);
    wholeCost += op ? kernels.back()->cost : 0;
  }
  for (int last : llvm::seq<int>(kernels.size()))
    for (const Banding &banding : kernels[last] ? kernels[last]->bandings : ArrayRef<Banding>()) {
      GrowingChain chain(footprint, last, banding, target);
      for (int first = last; first >= 0 && first > last - longestChain; --first)
        if (isRowView(footprint.steps[first].op))
          chain.takeStep();
        else if (kernels[first] && chain.prepend(*kernels[first]))
          chain.addCandidates(candidates[last]);
        else
          break;
    }
  leastBytes = findLeastBytes();
}

int64_t BandPlanner::findLeastBytes() const {
  std::vector<int64_t> least{0};
  for (auto [step, ending] : llvm::enumerate(candidates)) {
    int64_t best = std::max(least.back(), footprint.bytesAt(step));
    for (const PlannedChain &chain : ending)
      best = std::min(best, std::max(least[chain.first], chain.bytes));
    least.push_back(best);
  }
  return least.back();
}

BandPlan BandPlanner::fastestWithin(int64_t budget) const {
  budget = std::max(budget, leastBytes);
  struct Path {
    double extra = 0, price = 0;
    /// The one that it ends with; null for a whole kernel.
    const PlannedChain *chain = nullptr;
  };
  std::vector<Path> best(1);
  for (auto [step, ending] : llvm::enumerate(candidates)) {
    Path path{best.back().extra, footprint.bytesAt(step) <= budget ? best.back().price : INFINITY};
    for (const PlannedChain &chain : ending) {
      // Where it is not needed, a chain must gain more than the cost model may be off.
      const double price = best[chain.first].price + chain.extra + 3 * unnoticedShare * chain.cost;
      if (chain.bytes <= budget && price < path.price)
        path = {best[chain.first].extra + chain.extra, price, &chain};
    }
    best.push_back(path);
  }
  BandPlan plan{.timeRatio = 1 + best.back().extra / wholeCost};
  for (int end = candidates.size(); end > 0;) {
    const PlannedChain *chain = best[end].chain;
    plan.bytes = std::max(plan.bytes, chain ? chain->bytes : footprint.bytesAt(end - 1));
    if (chain)
      plan.chains.push_back(*chain);
    end = chain ? chain->first : end - 1;
  }
  std::ranges::reverse(plan.chains);
  return plan;
}

BandPlan BandPlanner::smallestAtNoCost() const {
  BandPlan smallest = fastestWithin(footprint.peak());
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
  std::vector<BandPlan> plans{fastestWithin(footprint.peak())};
  while (plans.back().bytes > leastBytes)
    plans.push_back(fastestWithin(static_cast<int64_t>(frontierStep * plans.back().bytes)));
  return plans;
}

} // namespace stairwell::kernel
