// The nests here are an outer scf.parallel over outputs around at most one inner scf.parallel that
// reduces. The last outer loop is the row. A nest gets one of three schedules:
//
// - Along the reduction, when that walks the input's last axis: each lane keeps a partial result.
// - Row by row, when the input's last axis is a long row: walking down its columns would touch a
//   new page at each step, so the reducing loops move outside and the output holds the
//   accumulators.
// - Across outputs otherwise, with the accumulators in registers.
//
// Rows are cut into tiles, which gives threads work when there is only one row.

#include "compiler_core/frontends/legacy/schedule_parallel_loops/LinearIndex.h"
#include "compiler_core/frontends/legacy/schedule_parallel_loops/OverwrittenArguments.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SCHEDULEPARALLELLOOPS
#define GEN_PASS_DEF_SCHEDULEPARALLELLOOPS
#include "compiler_core/frontends/legacy/schedule_parallel_loops/Pass.h.inc"

namespace {

/// Accumulators in flight, which hide the latency of the reducer.
constexpr int64_t vectorsPerStep = 4;
constexpr int64_t mostReducerCopies = 9;

Block &reducerOf(scf::ParallelOp loop) {
  return loop.getBody()->getTerminator()->getRegion(0).front();
}

bool isCanonical(scf::ParallelOp loop) {
  return loop.getNumResults() <= 1 && llvm::all_of(loop.getLowerBound(), isZeroInteger) &&
         llvm::all_of(loop.getStep(), isOneInteger);
}

/// Whether the reducer is one op whose result does not depend on the order of the elements.
bool canReorder(scf::ParallelOp loop) {
  Block &reducer = reducerOf(loop);
  return llvm::hasNItems(reducer, 2) && arith::getNeutralElement(&reducer.front()) &&
         llvm::all_of(reducer.getArguments(), [](Value value) { return value.hasOneUse(); });
}

class NestSchedule {
public:
  NestSchedule(scf::ParallelOp outer, const krnl::Target &target)
      : outer(outer), target(target), builder(outer.getLoc(), outer) {
    if (outer.getNumResults() > 0)
      reduction = outer;
    else if (llvm::hasSingleElement(outer.getOps<scf::ParallelOp>()))
      reduction = *outer.getOps<scf::ParallelOp>().begin();
    (reduction ? reduction : outer).getBody()->walk([&](memref::LoadOp load) {
      if (!input && !load.getIndices().empty())
        input = load;
    });
  }

  void apply() {
    bool allocates =
        outer.walk([](memref::AllocOp) { return WalkResult::interrupt(); }).wasInterrupted();
    if (!input || allocates || !isCanonical(outer) ||
        (reduction && (reduction.getNumResults() != 1 || !isCanonical(reduction))))
      return;
    markOverwrittenArguments(outer);
    lanes = std::max<int64_t>(target.vectorBytes / elementBytes(input.getType()), 1);
    Value along = input.getIndices().back();
    if (reduction && along == reduction.getInductionVars().back() && canReorder(reduction) &&
        !isAtMost(reduction.getUpperBound().back(), lanes / 2))
      return vectorizeReduction();
    if (reduction == outer)
      return;
    bool rowByRow = reduction && along == row() && storesOnlyTheReduction() &&
                    !isAtMost(rowLength(), 2 * vectorsPerStep * lanes);
    forEachTile([&](Value begin, Value end) {
      rowByRow ? buildRowByRow(begin, end) : buildAcrossOutputs(begin, end);
    });
    outer.erase();
  }

private:
  Value row() { return outer.getInductionVars().back(); }
  Value rowLength() { return outer.getUpperBound().back(); }
  Value index(int64_t value) { return arith::ConstantIndexOp::create(builder, value); }

  static bool isAtMost(Value size, int64_t limit) {
    return getConstantIntValue(size).value_or(INT64_MAX) <= limit;
  }

  /// Whether the outer body is the reduction and the store of its result in a place of its own.
  bool storesOnlyTheReduction() {
    auto store = dyn_cast<memref::StoreOp>(reduction->getNextNode());
    if (!store || store.getValue() != reduction.getResult(0) ||
        !llvm::equal(store.getIndices(), outer.getInductionVars()))
      return false;
    auto isConstant = [](Operation &op) { return op.hasTrait<OpTrait::ConstantLike>(); };
    return store->getNextNode() == outer.getBody()->getTerminator() &&
           llvm::all_of(llvm::make_range(outer.getBody()->begin(), reduction->getIterator()),
                        isConstant) &&
           llvm::none_of(
               reduction.getOperands(),
               [&](Value each) { return llvm::is_contained(store.getIndices(), each); }) &&
           llvm::none_of(store.getMemref().getUsers(),
                         [&](Operation *user) { return reduction->isAncestor(user); });
  }

  void mark(scf::ForOp loop, int64_t width) {
    loop->setAttr(krnl::vectorizeAttrName, builder.getI64IntegerAttr(width));
  }

  /// Sequential loops over the reduction's range, in which `body` runs with the indices mapped.
  scf::LoopNest reducingLoops(ValueRange inits, function_ref<scf::ValueVector(ValueRange)> body) {
    SmallVector<Value> uppers = llvm::map_to_vector(
        reduction.getUpperBound(), [&](Value size) { return copies.lookupOrDefault(size); });
    SmallVector<Value> zeros(uppers.size(), index(0));
    SmallVector<Value> ones(uppers.size(), index(1));
    return scf::buildLoopNest(builder, reduction.getLoc(), zeros, uppers, ones, inits,
                              [&](OpBuilder &, Location, ValueRange indices, ValueRange carried) {
                                copies.map(reduction.getInductionVars(), indices);
                                return body(carried);
                              });
  }

  void copy(Operation &op) {
    if (&op == provenTrue)
      copies.map(op.getResult(0),
                 arith::ConstantOp::create(builder, builder.getBoolAttr(true)).getResult());
    else if (&op == reduction.getOperation())
      copies.map(op.getResult(0), buildReduction().results.front());
    else
      builder.clone(op, copies);
  }

  Value accumulate(Value accumulator) {
    for (Operation &op : reduction.getBody()->without_terminator())
      copy(op);
    Block &reducer = reducerOf(reduction);
    copies.map(reducer.getArgument(0), accumulator);
    copies.map(reducer.getArgument(1),
               copies.lookupOrDefault(reducer.getParentOp()->getOperand(0)));
    for (Operation &op : reducer.without_terminator())
      copy(op);
    return copies.lookupOrDefault(reducer.getTerminator()->getOperand(0));
  }

  scf::LoopNest buildReduction() {
    return reducingLoops(
        copies.lookupOrDefault(reduction.getInitVals().front()),
        [&](ValueRange carried) { return scf::ValueVector{accumulate(carried[0])}; });
  }

  void vectorizeReduction() {
    builder.setInsertionPoint(reduction);
    scf::LoopNest nest = buildReduction();
    bool isShort = isAtMost(reduction.getUpperBound().back(), 2 * vectorsPerStep * lanes);
    mark(nest.loops.back(), isShort ? lanes : vectorsPerStep * lanes);
    reduction->replaceAllUsesWith(nest.results);
    reduction.erase();
  }

  void forEachTile(function_ref<void(Value begin, Value end)> body) {
    // A tile of the output stays in the first-level cache, beside the input that streams past it.
    int64_t tile = target.l1Bytes / 2 / target.vectorBytes * lanes;
    if (std::optional<int64_t> length = getConstantIntValue(rowLength());
        length && outer.getNumLoops() == 1)
      tile = std::clamp<int64_t>(
          llvm::alignTo(llvm::divideCeil(*length, target.threads), vectorsPerStep * lanes), 1,
          tile);
    bool isOneTile = isAtMost(rowLength(), tile);
    SmallVector<Value> uppers(outer.getUpperBound());
    uppers.back() = builder.createOrFold<arith::CeilDivSIOp>(rowLength(), index(tile));
    auto tiles = scf::ParallelOp::create(builder, outer.getLowerBound(), uppers, outer.getStep());
    builder.setInsertionPointToStart(tiles.getBody());
    copies.map(outer.getInductionVars(), tiles.getInductionVars());
    if (isOneTile)
      return body(index(0), rowLength());
    Value begin = arith::MulIOp::create(builder, tiles.getInductionVars().back(), index(tile));
    Value end = arith::AddIOp::create(builder, begin, index(tile));
    body(begin, arith::MinSIOp::create(builder, end, rowLength()));
  }

  scf::ForOp rowLoop(Value begin, Value end, function_ref<void()> body) {
    auto loop = scf::ForOp::create(builder, begin, end, index(1));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    copies.map(row(), loop.getInductionVar());
    body();
    return loop;
  }

  void buildRowByRow(Value begin, Value end) {
    auto store = cast<memref::StoreOp>(reduction->getNextNode());
    auto place = [&] {
      return llvm::map_to_vector(store.getIndices(),
                                 [&](Value each) { return copies.lookup(each); });
    };
    auto put = [&](Value value) {
      memref::StoreOp::create(builder, value, store.getMemref(), place());
    };
    for (Operation &constant : llvm::make_range(outer.getBody()->begin(), reduction->getIterator()))
      copy(constant);
    mark(rowLoop(begin, end, [&] { put(reduction.getInitVals().front()); }), lanes);
    reducingLoops({}, [&](ValueRange) {
      auto update = [&] {
        put(accumulate(memref::LoadOp::create(builder, store.getMemref(), place())));
      };
      mark(rowLoop(begin, end, update), vectorsPerStep * lanes);
      return scf::ValueVector();
    });
  }

  /// Unrolls short loops, from the innermost out, while that leaves few copies of the reducer.
  static scf::ForOp unrollInside(scf::ForOp loop) {
    int64_t copyCount = 1;
    loop.getBody()->walk([&](scf::ForOp inner) {
      std::optional<APInt> trips = inner.getStaticTripCount();
      if (!trips || trips->ugt(mostReducerCopies / copyCount) || trips->isZero())
        return WalkResult::interrupt();
      copyCount *= trips->getSExtValue();
      return WalkResult(loopUnrollFull(inner));
    });
    return loop;
  }

  void buildAcrossOutputs(Value begin, Value end) {
    auto copyBody = [&] {
      for (Operation &op : outer.getBody()->without_terminator())
        copy(op);
    };
    bool isAdjacent = LinearIndex(input.getIndices().back()).factors.lookup(row()) == 1;
    int64_t width = (isAdjacent ? vectorsPerStep : 2) * lanes;
    std::optional<Interior> interior = findInterior();
    if (!interior)
      return mark(unrollInside(rowLoop(begin, end, copyBody)), width);
    auto clamp = [&](Value value, Value least) {
      return builder.createOrFold<arith::MaxSIOp>(builder.createOrFold<arith::MinSIOp>(value, end),
                                                  least);
    };
    Value first = clamp(interior->begin, begin);
    Value last = clamp(interior->end, first);
    rowLoop(begin, first, copyBody);
    provenTrue = interior->check;
    mark(unrollInside(rowLoop(first, last, copyBody)), width);
    provenTrue = nullptr;
    rowLoop(last, end, copyBody);
  }

  /// The part of the row in which a bounds check holds for every cell of the window.
  struct Interior {
    Operation *check;
    Value begin;
    Value end;
  };

  std::optional<Interior> findInterior() {
    if (!reduction)
      return std::nullopt;
    for (auto check : reduction.getOps<arith::CmpIOp>()) {
      LinearIndex position(check.getLhs());
      int64_t stride = position.factors.lookup(row());
      int64_t reach = 0;
      position.factors.erase(row());
      for (auto [cell, size] : llvm::zip(reduction.getInductionVars(), reduction.getUpperBound()))
        if (int64_t step = position.factors.lookup(cell); step > 0 && getConstantIntValue(size)) {
          reach += step * (*getConstantIntValue(size) - 1);
          position.factors.erase(cell);
        }
      if (check.getPredicate() != arith::CmpIPredicate::ult || stride <= 0 ||
          !position.factors.empty() || !outer.isDefinedOutsideOfLoop(check.getRhs()))
        continue;
      Value room =
          builder.createOrFold<arith::SubIOp>(check.getRhs(), index(position.constant + reach));
      return Interior{check, index(llvm::divideCeilSigned(-position.constant, stride)),
                      builder.createOrFold<arith::CeilDivSIOp>(room, index(stride))};
    }
    return std::nullopt;
  }

  scf::ParallelOp outer;
  /// Null in an elementwise nest, and `outer` itself when all axes are reduced.
  scf::ParallelOp reduction;
  memref::LoadOp input;
  const krnl::Target &target;
  int64_t lanes = 1;
  ImplicitLocOpBuilder builder;
  IRMapping copies;
  Operation *provenTrue = nullptr;
};

struct ScheduleParallelLoops : impl::ScheduleParallelLoopsBase<ScheduleParallelLoops> {
  void runOnOperation() override {
    krnl::Target target = krnl::Target::of(getOperation());
    SmallVector<scf::ParallelOp> nests;
    getOperation().walk<WalkOrder::PreOrder>([&](scf::ParallelOp loop) {
      auto scheduled = [](scf::ForOp inner) {
        return inner->hasAttr(krnl::vectorizeAttrName) ? WalkResult::interrupt()
                                                       : WalkResult::advance();
      };
      if (!loop.walk(scheduled).wasInterrupted())
        nests.push_back(loop);
      return WalkResult::skip();
    });
    for (scf::ParallelOp nest : nests)
      NestSchedule(nest, target).apply();
  }
};

} // namespace
} // namespace stairwell
