// A schedule is a forest. Its roots are the loops after `with`, each krnl.block gives a loop two
// children, and the leaves are the loops that run. The results of krnl.optimize_loops are only
// other names. Directives (permute, unroll, vectorize, parallel) are found among the users of a
// loop under any of its names, so they work inside a krnl.optimize_loops or outside one.

#include "compiler_core/loops/ir/ScheduledLoops.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace stairwell::krnl {
namespace {

/// Leaves room to add steps to an index without overflow.
constexpr int64_t largestTile = int64_t(1) << 40;

Value firstName(Value loop) {
  while (auto schedule = loop.getDefiningOp<OptimizeLoopsOp>()) {
    unsigned position = cast<OpResult>(loop).getResultNumber();
    // The schedule may not have been verified yet.
    Region &region = schedule.getRegion();
    if (region.empty() || region.front().empty() ||
        position >= region.front().back().getNumOperands())
      break;
    loop = region.front().back().getOperand(position);
  }
  return loop;
}

void collectScheduleOps(Value loop, SetVector<Operation *> &ops) {
  for (OpOperand &use : loop.getUses()) {
    Operation *user = use.getOwner();
    if (!isa<ReturnLoopsOp>(user))
      ops.insert(user);
    else if (use.getOperandNumber() < user->getParentOp()->getNumResults())
      collectScheduleOps(user->getParentOp()->getResult(use.getOperandNumber()), ops);
  }
}

class ScheduleResolver {
public:
  explicit ScheduleResolver(IterateOp nest) : nest(nest) {}

  FailureOr<SmallVector<ScheduledLoop>> resolve() {
    if (failed(findLeaves()) || failed(readOrder()) || failed(permute()) || failed(checkNesting()))
      return failure();
    return llvm::map_to_vector(order, [&](Value loop) { return leaves[loop]; });
  }

private:
  LogicalResult findLeaves() {
    SmallVector<OpFoldResult> lowers = nest.getLowerBounds(), uppers = nest.getUpperBounds();
    for (auto [range, loop] : llvm::enumerate(nest.getLoops())) {
      if (!loop.getDefiningOp<DefineLoopsOp>())
        return nest.emitOpError("can give bounds only to loops of krnl.define_loops");
      if (llvm::count(nest.getLoops(), loop) > 1)
        return nest.emitOpError("gives bounds to one loop twice");
      ScheduledLoop whole{.range = unsigned(range)};
      auto lower = getConstantIntValue(lowers[range]), upper = getConstantIntValue(uppers[range]);
      if (lower && upper)
        whole.mostIterations = *upper < *lower ? 0 : llvm::checkedSub(*upper, *lower);
      if (failed(descend(loop, whole)))
        return failure();
    }
    return success();
  }

  LogicalResult descend(Value loop, ScheduledLoop shape) {
    SetVector<Operation *> users;
    collectScheduleOps(loop, users);
    users.remove_if(llvm::IsaPred<IterateOp>);
    auto found = llvm::find_if(users, llvm::IsaPred<BlockOp>);
    if (found == users.end())
      return addLeaf(loop, shape, users.getArrayRef());
    auto block = cast<BlockOp>(*found);
    for (Operation *user : users)
      if (user != block)
        return user->emitOpError("names a loop that krnl.block has replaced by its two results");

    int64_t size = block.getSize();
    ScheduledLoop tiles = shape, within = shape;
    if (llvm::MulOverflow(shape.step, size, tiles.step) || tiles.step > largestTile)
      return block.emitOpError("makes tiles that are too large");
    if (shape.mostIterations)
      tiles.mostIterations = llvm::divideCeilSigned(*shape.mostIterations, size);
    within.mostIterations = std::min(size, shape.mostIterations.value_or(size));
    return failure(failed(descend(block.getTiles(), tiles)) ||
                   failed(descend(block.getWithin(), within)));
  }

  LogicalResult addLeaf(Value loop, ScheduledLoop leaf, ArrayRef<Operation *> directives) {
    bool marked = false;
    for (Operation *directive : directives) {
      if (auto permute = dyn_cast<PermuteOp>(directive)) {
        if (llvm::count_if(directives, llvm::IsaPred<PermuteOp>) > 1)
          return permute.emitOpError("names a loop that another krnl.permute also places");
        permutes.insert(permute);
        continue;
      }
      if (std::exchange(marked, true))
        return directive->emitOpError("names a loop that is also unrolled, vectorized or parallel; "
                                      "split it with krnl.block first");
      if (auto vectorize = dyn_cast<VectorizeOp>(directive)) {
        leaf.vectorWidth = vectorize.getWidth();
      } else if (auto unroll = dyn_cast<UnrollOp>(directive)) {
        if (failed(readUnroll(unroll, leaf)))
          return failure();
      } else {
        leaf.parallel = dyn_cast<ParallelOp>(directive);
        if (!leaf.parallel)
          return directive->emitOpError("cannot use a loop");
      }
    }
    leaves[loop] = leaf;
    coarseToFine.push_back(loop);
    return success();
  }

  LogicalResult readUnroll(UnrollOp unroll, ScheduledLoop &leaf) {
    if (!unroll.getFactor() && !leaf.mostIterations)
      return unroll.emitOpError("needs a factor, since the loop's bounds are not constant");
    int64_t factor = unroll.getFactor() ? int64_t(*unroll.getFactor()) : *leaf.mostIterations;
    leaf.unrollsFully = leaf.mostIterations && factor >= *leaf.mostIterations;
    leaf.unrollFactor = leaf.unrollsFully ? *leaf.mostIterations : factor;
    copies = llvm::SaturatingMultiply<uint64_t>(copies, leaf.unrollFactor);
    if (copies > mostUnrolledCopies)
      return unroll.emitOpError() << "would copy the body more than " << mostUnrolledCopies
                                  << " times";
    return success();
  }

  LogicalResult readOrder() {
    for (auto [position, listed] : llvm::enumerate(nest.getScheduledLoops())) {
      Value loop = firstName(listed);
      if (!leaves.contains(loop))
        return nest.emitOpError() << "lists loop #" << position
                                  << ", which has no bounds here or was replaced by krnl.block";
      if (llvm::is_contained(order, loop))
        return nest.emitOpError() << "lists loop #" << position << " twice";
      order.push_back(loop);
    }
    if (order.size() != leaves.size())
      return nest.emitOpError() << "lists " << order.size() << " loops, but its schedule leaves "
                                << leaves.size();
    return success();
  }

  /// The places in the nest of a directive's loops, in rising order.
  FailureOr<SmallVector<size_t>> placesOf(Operation *directive) {
    auto named = llvm::map_to_vector(directive->getOperands(), firstName);
    SmallVector<size_t> places;
    for (auto [place, loop] : llvm::enumerate(order))
      if (llvm::is_contained(named, loop))
        places.push_back(place);
    if (places.size() != named.size())
      return directive->emitOpError("needs different loops of one nest");
    return places;
  }

  LogicalResult permute() {
    for (PermuteOp op : permutes) {
      FailureOr<SmallVector<size_t>> places = placesOf(op);
      if (failed(places) || failed(op.verify()))
        return failure();
      for (auto [loop, position] : llvm::zip(op.getLoops(), op.getPositions()))
        order[(*places)[position]] = firstName(loop);
    }
    return success();
  }

  LogicalResult checkNesting() {
    for (auto [coarse, fine] : llvm::zip(coarseToFine, llvm::drop_begin(coarseToFine))) {
      if (leaves[coarse].range != leaves[fine].range)
        continue;
      if (llvm::find(order, fine) < llvm::find(order, coarse))
        return nest.emitOpError("runs the loop within a tile outside the loop over those tiles");
      if (leaves[fine].parallel && leaves[fine].parallel == leaves[coarse].parallel)
        return leaves[fine].parallel.emitOpError("cannot join two loops of one krnl.block");
    }
    for (Value loop : order) {
      ParallelOp parallel = leaves[loop].parallel;
      if (!parallel)
        continue;
      FailureOr<SmallVector<size_t>> places = placesOf(parallel);
      if (failed(places))
        return failure();
      if (places->back() - places->front() >= places->size())
        return parallel.emitOpError("needs loops that are adjacent in their nest");
      if (!nest.getInits().empty())
        return parallel.emitOpError("names a loop that carries values in iter_args");
    }
    return success();
  }

  IterateOp nest;
  llvm::SmallDenseMap<Value, ScheduledLoop, 8> leaves;
  SmallVector<Value> coarseToFine;
  SmallVector<Value> order;
  SetVector<PermuteOp> permutes;
  uint64_t copies = 1;
};

} // namespace

FailureOr<SmallVector<ScheduledLoop>> resolveSchedule(IterateOp nest) {
  return ScheduleResolver(nest).resolve();
}

} // namespace stairwell::krnl
