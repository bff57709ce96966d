#include "compiler_core/kernel/ir/Chain.h"
#include "compiler_core/kernel/schedule/BandCosts.h"
#include "compiler_core/kernel/transforms/memory/BandPlanner.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_BANDKERNELS
#define GEN_PASS_DEF_BANDKERNELS
#include "compiler_core/kernel/transforms/memory/band_kernels/Pass.h.inc"

namespace {

using namespace kernel;

BandsOp gather(ArrayRef<Operation *> members, const PlannedChain &planned) {
  auto isReadOutside = [&](OpOperand &use) {
    return !llvm::is_contained(members, use.getOwner()) &&
           !llvm::is_contained(members, use.getOwner()->getParentOp());
  };
  // A chain keeps no views, so their later readers get their own.
  OpBuilder builder(members.back());
  for (Operation *view : llvm::reverse(members))
    if (isRowView(view) && llvm::any_of(view->getUses(), isReadOutside)) {
      builder.setInsertionPointAfter(members.back());
      view->replaceUsesWithIf(builder.clone(*view)->getResults(), isReadOutside);
    }
  SmallVector<Value> kept;
  for (Operation *member : members)
    for (Value result : member->getResults())
      if (llvm::any_of(result.getUses(), isReadOutside) ||
          (member == members.back() && result.use_empty()))
        kept.push_back(result);

  builder.setInsertionPoint(members.back());
  const Location location = builder.getFusedLoc(
      llvm::map_to_vector(members, [](Operation *member) { return member->getLoc(); }));
  auto chain =
      BandsOp::create(builder, location, ValueRange(kept).getTypes(), planned.rows, planned.dim);
  for (auto [tensor, result] : llvm::zip(kept, chain.getResults()))
    tensor.replaceUsesWithIf(result, isReadOutside);
  builder.createBlock(&chain.getRegion());
  Operation *keep = KeepOp::create(builder, members.back()->getLoc(), kept);
  for (Operation *member : members)
    member->moveBefore(keep);
  return chain;
}

void fitMembers(BandsOp op, const krnl::Target &target) {
  const Chain chain = llvm::cantFail(Chain::of(op));
  for (const Chain::Member &member : chain.members) {
    if (auto join = dyn_cast<AssembleOp>(member.op)) {
      SmallVector<int64_t> inPlace;
      for (const Chain::Member &writer : chain.members)
        if (writer.join == &member)
          inPlace.push_back(writer.op->use_begin()->getOperandNumber());
      llvm::sort(inPlace);
      join.setInPlace(inPlace);
    } else if (Formula formula(cast<FormulaOp>(member.op)); isChosenByCostModel(formula, target)) {
      formula.op.setScheduleAttr(
          scheduleBand(formula, member.banding.dim, member.rowsAt(op.getRows()), target)
              .toAttr(op.getContext()));
    }
  }
}

void copyParts(AssembleOp join) {
  const RewriteStep step("CopyParts", join);
  join.setInPlace({});
  Reasons(join.getLoc(), memoryTopic)
      .chose("its parts are copied after all, so that bands can do without a buffer of {0} or more",
             sizeInWords(join.getType()));
}

void explainPeak(const BandPlanner &planner, const BandPlan &plan) {
  const Footprint &footprint = *plan.footprint;
  const auto chain = std::ranges::find(plan.chains, plan.bytes, &PlannedChain::bytes);
  const auto steps = llvm::seq<int>(footprint.steps.size());
  const auto step = llvm::find_if(steps, [&](int own) {
    return chain != plan.chains.end() ? own == chain->last : footprint.bytesAt(own) == plan.bytes;
  });
  const Reasons why =
      step == steps.end() ? Reasons() : Reasons(footprint.steps[*step].op->getLoc(), memoryTopic);
  if (!why)
    return;
  const BandPlan least = planner.fastestWithin(0);
  if (least.bytes < plan.bytes)
    why.declined("the pool stays at {0} here; a memory budget can bring it down to {1}, which is "
                 "expected to take {2:F2} times as long",
                 Bytes{static_cast<double>(plan.bytes)}, Bytes{static_cast<double>(least.bytes)},
                 least.timeRatio / plan.timeRatio);
  else
    why.declined("the pool stays at {0} here, since no bands can lower it",
                 Bytes{static_cast<double>(plan.bytes)});
}

struct BandKernelsPass : impl::BandKernelsBase<BandKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    const krnl::Target target = krnl::Target::of(getOperation());
    const std::optional<int64_t> limit =
        budget >= 0 ? budget.getValue() : krnl::memoryBudgetOf(getOperation());
    for (Block *graph : graphsIn(getOperation())) {
      if (!limit && Footprint(*graph).peak() <= target.l2Bytes)
        continue;
      const BandPlanner planner(*graph, target);
      const BandPlan plan = limit ? planner.fastestWithin(*limit) : planner.smallestAtNoCost();
      explainPeak(planner, plan);
      llvm::for_each(plan.copying, copyParts);
      for (const PlannedChain &planned : plan.chains)
        apply(planned, *plan.footprint, target);
    }
  }

  static void apply(const PlannedChain &planned, const Footprint &footprint,
                    const krnl::Target &target) {
    SmallVector<Operation *> members;
    int64_t before = 0;
    for (int step : llvm::seq_inclusive(planned.first, planned.last)) {
      members.push_back(footprint.steps[step].op);
      before = std::max(before, footprint.bytesAt(step));
    }
    RewriteStep step("RunInBands", members.back());
    BandsOp chain = gather(members, planned);
    fitMembers(chain, target);
    Reasons(chain.getLoc(), memoryTopic)
        .chose(
            "{0} kernels run in bands of {1} rows, with {2} alive and not {3}; they are expected "
            "to take {4:F2} times as long",
            llvm::count_if(members, llvm::IsaPred<FormulaOp>), planned.rows,
            Bytes{static_cast<double>(planned.bytes)}, Bytes{static_cast<double>(before)},
            1 + planned.extra / std::max(planned.cost, 1.0));
  }
};

} // namespace
} // namespace stairwell
