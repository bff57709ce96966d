#include "compiler_core/kernel/schedule/CostModel.h"
#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/loops/ir/LoopNest.h"
#include "compiler_core/support/ir/RewriteWatch.h"
#include "compiler_core/support/ir/ScalarCosts.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SCHEDULELOOPS
#define GEN_PASS_DEF_SCHEDULELOOPS
#include "compiler_core/kernel/schedule/schedule_loops/Pass.h.inc"

namespace {

using krnl::BufferAccess;
using krnl::IterateOp;

std::optional<int64_t> iterationsOf(IterateOp nest, unsigned loop) {
  std::optional<int64_t> lower = getConstantIntValue(nest.getLowerBounds()[loop]);
  std::optional<int64_t> upper = getConstantIntValue(nest.getUpperBounds()[loop]);
  return lower && upper ? std::optional(*upper - *lower) : std::nullopt;
}

/// How often `op` runs in one run of `nest`.
double frequencyOf(Operation *op, IterateOp nest) {
  double count = 1;
  for (Operation *outer = op; outer != nest;) {
    outer = outer->getParentOp();
    if (auto inner = dyn_cast<IterateOp>(outer))
      for (unsigned loop : llvm::seq(inner.getLoops().size()))
        count *=
            iterationsOf(inner, loop)
                .value_or(outer == nest ? kernel::assumedOuterTrips : kernel::assumedInnerTrips);
    else if (isa<LoopLikeOpInterface>(outer))
      count *= kernel::assumedInnerTrips;
  }
  return count;
}

/// Infinite if a bound is not known.
double workOf(IterateOp nest) {
  double work = 0;
  nest.getBody()->walk([&](Operation *op) {
    if (!op->hasTrait<OpTrait::IsTerminator>())
      work += frequencyOf(op, nest) * costOf(op);
  });
  return nest.getDynamicBounds().empty() ? work : INFINITY;
}

bool holdsOnly(IterateOp nest, function_ref<bool(Operation *)> isAllowed) {
  auto visit = [&](Operation *op) {
    bool isPlain = isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp, memref::StoreOp,
                       IterateOp, krnl::DefineLoopsOp, scf::IfOp, scf::ForOp>(op) ||
                   op->hasTrait<OpTrait::IsTerminator>();
    return isPlain || isAllowed(op) ? WalkResult::advance() : WalkResult::interrupt();
  };
  return !nest.getBody()->walk(visit).wasInterrupted();
}

bool decidesInnerBounds(Value value) {
  SetVector<Value> dependents;
  dependents.insert(value);
  for (size_t next = 0; next < dependents.size(); ++next)
    for (OpOperand &use : Value(dependents[next]).getUses()) {
      Operation *user = use.getOwner();
      if (isa<IterateOp, scf::ForOp>(user) && use.get().getType().isIndex())
        return true;
      dependents.insert_range(user->getResults());
    }
  return false;
}

bool carriesOnlyReductions(IterateOp nest) {
  return llvm::all_of(nest.getRegionIterArgs(), [](BlockArgument carried) {
    return carried.hasOneUse() && arith::getNeutralElement(*carried.user_begin()).has_value();
  });
}

/// A loop that may be vectorised, and how much that would gain.
struct VectorChoice {
  IterateOp nest;
  unsigned loop = 0;
  double gain = 0;
  int64_t lanes = 0;
};

class NestScheduler {
public:
  NestScheduler(IterateOp outermost, const krnl::Target &target)
      : outermost(outermost), target(target), why(outermost.getLoc(), "schedule") {}

  void run() {
    SmallVector<int64_t> shareable;
    for (unsigned loop : llvm::seq(threadableLoops()))
      shareable.push_back(iterationsOf(outermost, loop).value_or(ShapedType::kDynamic));
    kernel::Schedule own{.lanes = {0}};
    RewriteStep step("ScheduleNest", outermost);
    SmallVector<VectorChoice> choices = chooseVectorLoops(outermost);
    for (const VectorChoice &choice : choices) {
      why.chose("its loop {0} of {1} runs in {2} lanes, since most of its accesses are adjacent "
                "along that loop",
                choice.loop + 1, IterateOp(choice.nest).getLoops().size(), choice.lanes);
      if (choice.nest == outermost)
        std::tie(own.vector, own.lanes.front()) = std::pair(choice.loop, choice.lanes);
      else
        krnl::Schedule::give(choice.nest, 0, 0, choice.loop, choice.lanes);
    }
    if (choices.empty())
      why.declined("it gets no vectors, since {0}", obstacleToVectors);
    if (choices.empty() && shareable.empty())
      step.cancel();
    kernel::shareLoops(own, shareable, target);
    krnl::Schedule::give(outermost, own.parallel, own.chunk, own.vector, own.lanes.front());
  }

private:
  /// How many of the outer loops threads may share.
  unsigned threadableLoops() {
    if (outermost.getNumResults() > 0 || !holdsOnly(outermost, isMemoryEffectFree)) {
      why.declined("it gets no threads, since its loops {0}",
                   outermost.getNumResults() > 0 ? "carry values" : "do more than load and store");
      return 0;
    }
    SmallVector<BufferAccess> accesses = krnl::accessesIn(outermost);
    unsigned count = 0;
    for (Value counter : outermost.getInductionVars()) {
      if (iterationsOf(outermost, count) != 1 && !krnl::iterationsAreIndependent(accesses, counter))
        break;
      ++count;
    }
    if (count == 0)
      why.declined(
          "it gets no threads, since two iterations of its outer loop may use one element");
    return count > 0 && kernel::isWorthThreads(workOf(outermost), target, why) ? count : 0;
  }

  /// The best loop of this nest, or the best ones of the nests inside it, whichever gain more.
  SmallVector<VectorChoice> chooseVectorLoops(IterateOp nest) {
    SmallVector<VectorChoice> inner;
    nest.getBody()->walk<WalkOrder::PreOrder>([&](IterateOp child) {
      inner.append(chooseVectorLoops(child));
      return WalkResult::skip();
    });
    VectorChoice best{nest};
    for (const VectorChoice &choice : inner)
      best.gain += choice.gain;

    bool isVectorizable = carriesOnlyReductions(nest) && holdsOnly(nest, [](Operation *op) {
                            return OpTrait::hasElementwiseMappableTraits(op) ||
                                   op->hasTrait<OpTrait::ConstantLike>() ||
                                   isa<affine::AffineApplyOp, memref::DimOp>(op);
                          });
    if (!isVectorizable)
      obstacleToVectors =
          "its loops hold an op that has no vector form, or carry more than a reduction";
    if (!isVectorizable || krnl::Schedule::exists(nest))
      return inner;
    SmallVector<BufferAccess> accesses = krnl::accessesIn(nest);
    unsigned count = nest.getLoops().size();
    // Lanes of a reduction are combined after their loop, which must then be the innermost.
    for (unsigned loop : llvm::reverse(llvm::seq(nest.getNumResults() ? count - 1 : 0, count))) {
      Value counter = nest.getInductionVars()[loop];
      kernel::VectorLoop described = describe(nest, loop, accesses);
      double gain = described.gain(target);
      if (gain > best.gain && krnl::iterationsAreIndependent(accesses, counter) &&
          !decidesInnerBounds(counter)) {
        best = {nest, loop, gain, described.chooseLanes(target)};
        inner.assign({best});
      }
    }
    return inner;
  }

  kernel::VectorLoop describe(IterateOp nest, unsigned loop, ArrayRef<BufferAccess> accesses) {
    kernel::VectorLoop described{.trips = iterationsOf(nest, loop).value_or(ShapedType::kDynamic)};
    for (const BufferAccess &access : accesses) {
      auto type = cast<MemRefType>(access.buffer.getType());
      described.widestBytes =
          std::max(described.widestBytes, elementBytes(access.element.getType()));
      if (type.hasStaticShape())
        described.largestBytes =
            std::max(described.largestBytes, static_cast<double>(type.getNumElements()) *
                                                 elementBytes(type.getElementType()));
      ArrayRef<int64_t> shape = type.getShape();
      while (!shape.empty() && shape.back() == 1)
        shape = shape.drop_back();
      if (!shape.empty() && access.stride(shape.size() - 1, nest.getInductionVars()[loop]) == 1)
        described.adjacentAccesses += frequencyOf(access.op, outermost);
    }
    nest->walk([&](Operation *op) {
      described.reduces |= isa<IterateOp, scf::ForOp>(op) && op->getNumResults() > 0;
      described.isHeavy |= isFunction(op);
      if (auto inner = dyn_cast<IterateOp>(op); inner && inner != nest && nest.getNumResults() == 0)
        described.innerTrips =
            std::max(described.innerTrips, frequencyOf(inner.getBody()->getTerminator(), inner));
    });
    return described;
  }

  IterateOp outermost;
  const krnl::Target &target;
  Reasons why;
  const char *obstacleToVectors =
      "none of its loops has independent iterations that reach adjacent elements";
};

struct ScheduleLoopsPass : impl::ScheduleLoopsBase<ScheduleLoopsPass> {
  void runOnOperation() override {
    krnl::Target target = krnl::Target::of(getOperation());
    getOperation().walk<WalkOrder::PreOrder>([&](IterateOp nest) {
      if (!krnl::Schedule::exists(nest))
        NestScheduler(nest, target).run();
      return WalkResult::skip();
    });
  }
};

} // namespace
} // namespace stairwell
