#include "compiler_core/kernel/transforms/memory/order_kernels/OrderSearch.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"
#include "compiler_core/support/ir/ScalarCosts.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ORDERKERNELS
#define GEN_PASS_DEF_ORDERKERNELS
#include "compiler_core/kernel/transforms/memory/order_kernels/Pass.h.inc"

namespace {

using kernel::Footprint;

constexpr int stretchSteps = 48, mostRecomputations = 16;
constexpr double mostCheapOps = 12;
/// A second kernel must save this part of the peak.
constexpr int64_t leastShare = 16;

void reorder(Block &graph, int firstLength) {
  const Footprint footprint(graph);
  const int count = footprint.steps.size();
  std::vector<kernel::StretchOrder> orders;
  int64_t reachable = 0;
  for (int first = 0, end = 0; first < count; first = end) {
    // An op with effects keeps its place, as a stretch of its own.
    auto isPure = [&](int step) { return isMemoryEffectFree(footprint.steps[step].op); };
    const int limit = std::min(count, first + (first == 0 ? firstLength : stretchSteps));
    for (end = first + 1; end < limit && isPure(first) && isPure(end);)
      ++end;
    reachable =
        std::max(reachable, orders.emplace_back(kernel::searchOrder(footprint, first, end)).peak);
  }
  for (const kernel::StretchOrder &order : orders) {
    if (order.peakBefore <= reachable)
      continue;
    Operation *moved = order.ops.front();
    RewriteStep step("Reorder", moved);
    Reasons(moved->getLoc(), kernel::memoryTopic)
        .chose("it and the {0} ops around it run in another order, with {1} alive and not {2}",
               order.ops.size() - 1, Bytes{static_cast<double>(order.peak)},
               Bytes{static_cast<double>(order.peakBefore)});
    for (Operation *op : order.ops)
      op->moveBefore(order.next);
  }
}

bool isCheap(kernel::FormulaOp op) {
  double cost = 0;
  for (Operation &member : op.getBody())
    cost += isa<kernel::FoldOp, kernel::DotOp, kernel::WinogradInputOp, kernel::WinogradOutputOp>(
                member)
                ? INFINITY
                : costOf(&member);
  return op.getNumResults() == 1 && cost <= mostCheapOps;
}

/// Returns whether it lowered the peak.
bool recomputeOne(Block &graph) {
  const Footprint footprint(graph);
  const int64_t peak = footprint.peak();
  const auto peaks = llvm::filter_to_vector(llvm::seq<int>(footprint.steps.size()), [&](int step) {
    return footprint.bytesAt(step) == peak;
  });
  for (auto [position, storage] : llvm::enumerate(footprint.storages)) {
    auto op = storage.tensor.getDefiningOp<kernel::FormulaOp>();
    if (!op || storage.bytes <= peak / leastShare || storage.lower >= peaks.front() ||
        storage.upper <= peaks.back() + 1 || !isCheap(op))
      continue;
    int next = peaks.front();
    while (!llvm::is_contained(footprint.steps[next].used, position))
      ++next;
    int64_t saved = storage.bytes;
    for (Value input : kernel::valuesUsedBy(op))
      if (const Footprint::Storage *own = footprint.storageOf(input); own && own->upper <= next)
        saved -= own->bytes;
    if (next <= peaks.back() || saved <= peak / leastShare)
      continue;

    RewriteStep step("Recompute", op);
    Operation *again = OpBuilder(footprint.steps[next].op).clone(*op);
    op->replaceUsesWithIf(again->getResults(), [&](OpOperand &use) {
      return again->isBeforeInBlock(graph.findAncestorOpInBlock(*use.getOwner()));
    });
    if (const int64_t lower = Footprint(graph).peak(); lower < peak) {
      Reasons(op.getLoc(), kernel::memoryTopic, op.getLabel())
          .chose("it is computed where it is needed after the peak, which falls from {0} to {1}",
                 Bytes{static_cast<double>(peak)}, Bytes{static_cast<double>(lower)});
      if (op->use_empty())
        op.erase();
      return true;
    }
    again->replaceAllUsesWith(op);
    again->erase();
    step.cancel();
  }
  return false;
}

struct OrderKernelsPass : impl::OrderKernelsBase<OrderKernelsPass> {
  void runOnOperation() override {
    for (Block *graph : kernel::graphsIn(getOperation())) {
      // The second time, the stretches span the seams of the first.
      for (int firstLength : {stretchSteps, stretchSteps / 2})
        reorder(*graph, firstLength);
      for (int done = 0; done < mostRecomputations && recomputeOne(*graph);)
        ++done;
    }
  }
};

} // namespace
} // namespace stairwell
