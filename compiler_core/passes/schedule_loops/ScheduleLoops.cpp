#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/krnl/BufferAccess.h"
#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/krnl/Target.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SCHEDULELOOPS
#define GEN_PASS_DEF_SCHEDULELOOPS
#include "compiler_core/passes/schedule_loops/Pass.h.inc"

namespace {

using krnl::BufferAccess;
using krnl::IterateOp;

constexpr int64_t assumedIterations = 128;
constexpr int64_t longPieceBytes = 4096;
/// The prefetcher follows this many rows at once.
constexpr double mostStreams = 16;
/// Starting threads costs about as much as this many scalar ops, once they are vectorised.
constexpr double leastThreadedWork = 100'000;
/// About what a transcendental function costs, in plain ops.
constexpr double functionWork = 15;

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
        count *= iterationsOf(inner, loop).value_or(outer == nest ? assumedIterations : 8);
    else if (isa<LoopLikeOpInterface>(outer))
      count *= 8;
  }
  return count;
}

bool isFunction(Operation *op) {
  return isa<math::MathDialect>(op->getDialect()) && !isa<math::FmaOp, math::AbsFOp>(op);
}

bool isThreadingWorthwhile(IterateOp nest) {
  double work = 0;
  nest.getBody()->walk([&](Operation *op) {
    if (!op->hasTrait<OpTrait::ConstantLike>() && !op->hasTrait<OpTrait::IsTerminator>())
      work += frequencyOf(op, nest) * (isFunction(op) ? functionWork : 1);
  });
  return work >= leastThreadedWork || !nest.getDynamicBounds().empty();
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
};

class NestScheduler {
public:
  NestScheduler(IterateOp outermost, const krnl::Target &target)
      : outermost(outermost), target(target) {}

  void run() {
    unsigned independent = threadableLoops();
    SmallVector<VectorChoice> choices = chooseVectorLoops(outermost);
    std::optional<VectorChoice> own;
    for (const VectorChoice &choice : choices)
      if (choice.nest == outermost)
        own = choice;
      else
        krnl::Schedule(choice.nest).vectorize(loopOf(choice), widthFor(choice));
    if (!own && independent == 0)
      return;

    krnl::Schedule schedule(outermost);
    Value vectorLoop = own ? loopOf(*own) : nullptr;
    int64_t width = own ? widthFor(*own) : 0;
    SmallVector<Value> shared;
    int64_t tasks = 1;
    for (unsigned loop = 0; loop < independent && !isBalanced(tasks); ++loop) {
      std::optional<int64_t> count = iterationsOf(outermost, loop);
      if (own && own->loop == loop) {
        int64_t tile = tileOf(count, width);
        if (count.value_or(tile + 1) > tile) {
          auto [tiles, within] = schedule.block(vectorLoop, tile);
          shared.push_back(tiles);
          vectorLoop = within;
        }
        break;
      }
      shared.push_back(schedule.loop(loop));
      // A size that is not known is often a batch of one.
      tasks *= count.value_or(1);
    }
    if (!shared.empty())
      schedule.parallel(shared);
    if (own)
      schedule.vectorize(vectorLoop, width);
  }

private:
  static Value loopOf(VectorChoice choice) { return choice.nest.getLoops()[choice.loop]; }

  bool isBalanced(int64_t tasks) const {
    return tasks % target.threads == 0 || tasks >= 16 * int64_t{target.threads};
  }

  int64_t tileOf(std::optional<int64_t> count, int64_t width) const {
    int64_t share = count ? llvm::divideCeil(*count, target.threads) : 4096;
    return llvm::alignTo(std::max<int64_t>(share, 1), width);
  }

  /// How many of the outer loops threads may share.
  unsigned threadableLoops() {
    if (target.threads == 1 || outermost.getNumResults() > 0 ||
        !holdsOnly(outermost, isMemoryEffectFree) || !isThreadingWorthwhile(outermost))
      return 0;
    SmallVector<BufferAccess> accesses = krnl::accessesIn(outermost);
    unsigned count = 0;
    for (Value counter : outermost.getInductionVars()) {
      if (iterationsOf(outermost, count) != 1 && !krnl::iterationsAreIndependent(accesses, counter))
        break;
      ++count;
    }
    return count;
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
    if (!isVectorizable || krnl::Schedule::exists(nest))
      return inner;
    SmallVector<BufferAccess> accesses = krnl::accessesIn(nest);
    unsigned count = nest.getLoops().size();
    // Lanes of a reduction are combined after their loop, which must then be the innermost.
    for (unsigned loop : llvm::reverse(llvm::seq(nest.getNumResults() ? count - 1 : 0, count))) {
      Value counter = nest.getInductionVars()[loop];
      double gain = gainOf(accesses, counter, iterationsOf(nest, loop));
      if (gain > best.gain && krnl::iterationsAreIndependent(accesses, counter) &&
          !decidesInnerBounds(counter)) {
        best = {nest, loop, gain};
        inner.assign({best});
      }
    }
    return inner;
  }

  /// The loads and stores that vectors would save. A gather saves nothing.
  double gainOf(ArrayRef<BufferAccess> accesses, Value counter, std::optional<int64_t> count) {
    int64_t lanes = std::min(count.value_or(assumedIterations), lanesFor(accesses));
    if (lanes < 2)
      return 0;
    double adjacent = 0;
    for (const BufferAccess &access : accesses) {
      ArrayRef<int64_t> shape = cast<MemRefType>(access.buffer.getType()).getShape();
      while (!shape.empty() && shape.back() == 1)
        shape = shape.drop_back();
      if (!shape.empty() && access.stride(shape.size() - 1, counter) == 1)
        adjacent += frequencyOf(access.op, outermost);
    }
    return adjacent * (1 - 1.0 / lanes);
  }

  int64_t lanesFor(ArrayRef<BufferAccess> accesses) const {
    // Narrow floats are computed in f32.
    int64_t widest = 4;
    for (const BufferAccess &access : accesses)
      widest = std::max(widest, elementBytes(access.element.getType()));
    return std::max<int64_t>(target.vectorBytes / widest, 1);
  }

  /// A light reduction waits for its last addition unless it keeps several vectors of sums.
  int64_t widthFor(VectorChoice choice) const {
    bool reduces = false;
    bool isHeavy = false;
    bool readsManyRows = false;
    choice.nest->walk([&](Operation *op) {
      reduces |= isa<IterateOp, scf::ForOp>(op) && op->getNumResults() > 0;
      isHeavy |= isFunction(op);
      if (auto inner = dyn_cast<IterateOp>(op); inner && inner != choice.nest)
        readsManyRows |= frequencyOf(inner.getBody()->getTerminator(), inner) > mostStreams;
    });
    SmallVector<BufferAccess> accesses = krnl::accessesIn(choice.nest);
    int64_t lanes = lanesFor(accesses);
    if (!reduces || isHeavy)
      return lanes;
    // Down the columns of a large array, memory keeps up only if rows are read in long pieces.
    int64_t pieceLanes = lanes * longPieceBytes / target.vectorBytes;
    auto streams = [&](const BufferAccess &access) {
      auto type = cast<MemRefType>(access.buffer.getType());
      return type.hasStaticShape() &&
             type.getNumElements() * elementBytes(type.getElementType()) > 8 * target.l2Bytes;
    };
    bool readsLongPieces = choice.nest.getNumResults() == 0 && readsManyRows &&
                           llvm::any_of(accesses, streams) &&
                           iterationsOf(choice.nest, choice.loop) >= pieceLanes;
    return readsLongPieces ? pieceLanes : 4 * lanes;
  }

  IterateOp outermost;
  const krnl::Target &target;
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
