// A beam search. What is alive depends only on the set of ops that have run, so of two orders of
// one set only that with the lower peak goes on.

#include "compiler_core/kernel/transforms/memory/order_kernels/OrderSearch.h"

#include "llvm/ADT/SmallSet.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr size_t beamWidth = 48;

using Set = uint64_t;

struct Prefix {
  int64_t peak = 0, alive = 0;
  /// Of equal prefixes, that closest to the given order comes first.
  SmallVector<uint8_t, 48> order{};
  Set done = 0;

  bool operator<(const Prefix &other) const {
    return std::tie(peak, alive, order) < std::tie(other.peak, other.alive, other.order);
  }
};

class Search {
public:
  Search(const Footprint &footprint, int first, int end)
      : footprint(footprint), steps(ArrayRef(footprint.steps).slice(first, end - first)),
        first(first), end(end) {
    DenseMap<Operation *, Set> bits;
    for (auto [position, step] : llvm::enumerate(steps)) {
      Set &own = needs.emplace_back();
      for (Value value : valuesUsedBy(step.op))
        own |= bits.lookup(value.getDefiningOp());
      bits[step.op] = Set{1} << position;
      for (unsigned storage : step.used)
        users[storage] |= Set{1} << position;
    }
  }

  Prefix run() const {
    Prefix start{.alive = steps.front().alive};
    for (unsigned storage : steps.front().used)
      if (footprint.storages[storage].lower == first)
        start.alive -= footprint.storages[storage].bytes;
    std::vector<Prefix> beam{start};
    for ([[maybe_unused]] const Footprint::Step &step : steps) {
      std::vector<Prefix> longer;
      for (const Prefix &prefix : beam)
        for (auto [position, needed] : llvm::enumerate(needs))
          if (!(prefix.done >> position & 1) && (needed & ~prefix.done) == 0)
            longer.push_back(extended(prefix, position));
      llvm::sort(longer);
      beam.clear();
      llvm::SmallSet<Set, beamWidth / 2> seen;
      for (Prefix &prefix : longer)
        if (beam.size() < beamWidth && seen.insert(prefix.done).second)
          beam.push_back(std::move(prefix));
    }
    return beam.front();
  }

private:
  Prefix extended(Prefix prefix, unsigned position) const {
    const Set before = std::exchange(prefix.done, prefix.done | Set{1} << position);
    int64_t freed = 0, shared = 0;
    for (unsigned used : steps[position].used) {
      const Footprint::Storage &storage = footprint.storages[used];
      if (storage.lower >= first && (users.at(used) & before) == 0)
        prefix.alive += storage.bytes;
      if (storage.upper > end || (users.at(used) & ~prefix.done) != 0)
        continue;
      freed += storage.bytes;
      if (llvm::is_contained(steps[position].overwritable, used))
        shared = std::max(shared, storage.bytes);
    }
    prefix.peak = std::max(prefix.peak, prefix.alive - shared);
    prefix.alive -= freed;
    prefix.order.push_back(position);
    return prefix;
  }

  const Footprint &footprint;
  ArrayRef<Footprint::Step> steps;
  int first, end;
  /// For each step those that must come before it, and for each storage the steps that use it.
  SmallVector<Set> needs;
  DenseMap<unsigned, Set> users;
};

} // namespace

StretchOrder searchOrder(const Footprint &footprint, int first, int end) {
  StretchOrder found{.next = footprint.steps[end - 1].op->getNextNode()};
  for (int step : llvm::seq(first, end))
    found.peakBefore = std::max(found.peakBefore, footprint.bytesAt(step));
  const Prefix best = Search(footprint, first, end).run();
  found.peak = std::min(best.peak, found.peakBefore);
  for (uint8_t position : best.order)
    found.ops.push_back(footprint.steps[first + position].op);
  return found;
}

} // namespace stairwell::kernel
