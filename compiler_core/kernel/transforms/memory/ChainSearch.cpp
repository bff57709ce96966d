#include "compiler_core/kernel/transforms/memory/ChainSearch.h"

#include "compiler_core/kernel/ir/Chain.h"
#include "compiler_core/kernel/schedule/BandCosts.h"

#include <map>

using namespace mlir;

namespace stairwell::kernel {

struct ChainSearch::Step {
  const BandCost &costOf(const Chain::Member &member, int64_t rows, const krnl::Target &target) {
    auto [known, isNew] =
        bandCosts.try_emplace({member.banding.dim, rows, llvm::mod(member.lead, rows)});
    if (isNew)
      known->second = BandCost::of(*formula, member.banding, rows, member.lead, target);
    return known->second;
  }

  std::unique_ptr<Formula> formula;
  SmallVector<Banding, 0> bandings;
  double cost = 0;
  std::map<std::tuple<unsigned, int64_t, int64_t>, BandCost> bandCosts;
};

namespace {

constexpr int longestChain = 72;
constexpr int64_t mostRounds = 512;

SmallVector<int64_t> heightsFor(int64_t extent) {
  SmallVector<int64_t> heights;
  for (int64_t odd : {1, 3, 7})
    for (int64_t rows = odd; rows < extent; rows *= 2)
      if (rows * mostRounds >= extent && 4 * rows <= 3 * extent && (odd < 7 || extent % rows == 0))
        heights.push_back(rows);
  return heights;
}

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

  bool prepend(ChainSearch::Step &step) {
    if (!chain.prepend(footprint.steps[first - 1].op,
                       first > last ? ArrayRef(lastBanding) : ArrayRef(step.bandings)))
      return false;
    takeStep();
    llvm::erase_if(heights, [&](const Height &own) { return own.rows % chain.grain != 0; });
    const Chain::Member &member = chain.members.front();
    addCosts(step, member);
    for (OpResult result : member.op->getResults()) {
      const Footprint::Storage *storage = footprint.storageOf(result);
      if (!storage || storage->upper > last + 1)
        continue;
      wholeBytes -= storage->bytes;
      if (!member.join)
        windows.insert({result, {storage->bytes, storage->upper}});
      open(member.join ? *member.join : member, result.getResultNumber());
    }
    return !heights.empty();
  }

  void addCandidates(std::vector<PlannedChain> &candidates) const {
    for (const Height &height : heights) {
      const int64_t windowBytes = height.mostWindowBytes + height.lastingBytes;
      const int64_t chainBytes = windowBytes + height.sum.weightBytes;
      const int64_t rounds = llvm::divideCeil(lastBanding.extent, height.rows);
      double extra = height.sum.extra + (chainBytes > target.l2Bytes ? height.sum.refetch : 0) +
                     costOfCopies(height.copiedBytes, target) * rounds +
                     costOfJoining(partBytes, partCount * rounds, target);
      for (const Window &window : llvm::make_second_range(windows))
        extra -= gainOfWindow(window.tensorBytes, windowBytes, target);
      if (hasFormula && !windows.empty() && (wholeBytes + windowBytes < bytesBefore || extra < 0))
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
    int64_t mostWindowBytes = 0;
  };
  struct Window {
    int64_t tensorBytes;
    /// The first step at which it is counted so far.
    int lower;
    bool hasHalo = false;
  };

  void addCosts(ChainSearch::Step &step, const Chain::Member &member) {
    if (!step.formula) {
      for (Value part : member.op->getOperands())
        partBytes += pooledBytesOf(part);
      partCount += member.op->getNumOperands();
      return;
    }
    hasFormula = true;
    if (member.join) {
      partBytes -= pooledBytesOf(member.op->getResult(0));
      --partCount;
    }
    cost += step.cost;
    for (Height &height : heights) {
      const BandCost &own = step.costOf(member, member.rowsAt(height.rows), target);
      height.sum = {height.sum.extra + own.extra, height.sum.refetch + own.refetch,
                    height.sum.weightBytes + own.weightBytes};
    }
  }

  /// Has a result's window, if it has one, alive from the first step on.
  void open(const Chain::Member &member, unsigned result) {
    const auto found = windows.find(member.op->getResult(result));
    if (found == windows.end())
      return;
    Window &window = found->second;
    auto bytesOf = [&](int64_t rows) -> int64_t {
      return llvm::alignTo(llvm::divideCeil(window.tensorBytes, member.banding.extent) * rows, 64);
    };
    const int64_t halo = member.halos[result];
    for (Height &height : heights) {
      const int64_t bytes = bytesOf(member.rowsAt(height.rows) + halo);
      const bool slides = member.slides(result, height.rows);
      if (!window.hasHalo) {
        height.lastingBytes += slides ? bytes : bytesOf(halo);
        height.copiedBytes += (slides ? 1 : 2) * bytesOf(halo);
      }
      for (int step : llvm::seq(first, slides ? first : window.lower))
        height.mostWindowBytes =
            std::max(height.mostWindowBytes, height.windowBytes[last - step] += bytes);
    }
    window.lower = first;
    window.hasHalo = true;
  }

  const Footprint &footprint;
  const krnl::Target &target;
  const Banding &lastBanding;
  Chain chain;
  int first, last;
  /// Of the tensors that stay whole while it runs, and of the peak that it replaces.
  int64_t wholeBytes, bytesBefore = 0;
  /// Of the parts that its joins copy.
  int64_t partBytes = 0, partCount = 0;
  double cost = 0;
  bool hasFormula = false;
  llvm::MapVector<Value, Window> windows;
  std::vector<Height> heights;
};

} // namespace

ChainSearch::ChainSearch(const Footprint &footprint, const krnl::Target &target)
    : target(target), steps(footprint.steps.size()) {
  for (auto [step, own] : llvm::zip(steps, footprint.steps))
    if (auto op = dyn_cast<FormulaOp>(own.op)) {
      step.formula = std::make_unique<Formula>(op);
      step.bandings = Banding::allOf(*step.formula);
      step.cost = estimateCost(*step.formula, target);
    } else if (auto join = dyn_cast<AssembleOp>(own.op)) {
      step.bandings = Banding::allOf(join);
    }
}

ChainSearch::~ChainSearch() = default;

double ChainSearch::wholeCost() const {
  double cost = 0;
  for (const Step &step : steps)
    cost += step.cost;
  return cost;
}

std::vector<std::vector<PlannedChain>> ChainSearch::chainsIn(const Footprint &footprint,
                                                             const DenseSet<Operation *> &copying) {
  auto canBeMember = [&](int step) {
    return steps[step].formula || copying.contains(footprint.steps[step].op);
  };
  std::vector<std::vector<PlannedChain>> chains(steps.size());
  for (int last : llvm::seq<int>(steps.size()))
    for (const Banding &banding : steps[last].bandings) {
      GrowingChain chain(footprint, last, banding, target);
      for (int first = last; first >= 0 && first > last - longestChain; --first)
        if (isRowView(footprint.steps[first].op))
          chain.takeStep();
        else if (canBeMember(first) && chain.prepend(steps[first]))
          chain.addCandidates(chains[last]);
        else
          break;
    }
  return chains;
}

} // namespace stairwell::kernel
