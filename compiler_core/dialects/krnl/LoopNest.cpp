#include "compiler_core/dialects/krnl/LoopNest.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell::krnl {

LoopNest::LoopNest(OpBuilder &builder, Location loc, ArrayRef<OpFoldResult> uppers)
    : LoopNest(builder, loc, SmallVector<OpFoldResult>(uppers.size(), builder.getIndexAttr(0)),
               uppers) {}

LoopNest::LoopNest(OpBuilder &builder, Location loc, ArrayRef<OpFoldResult> lowers,
                   ArrayRef<OpFoldResult> uppers)
    : builder(builder), loc(loc) {
  for (auto [lower, upper] : llvm::zip_equal(lowers, uppers))
    bounds.append({lower, upper});
  (void)foldDynamicIndexList(bounds);
}

IterateOp LoopNest::build(function_ref<void(ValueRange)> body) {
  reduce({}, [&](ValueRange indices, ValueRange) {
    body(indices);
    return SmallVector<Value>();
  });
  return nest;
}

SmallVector<Value> LoopNest::reduce(ValueRange inits,
                                    function_ref<SmallVector<Value>(ValueRange, ValueRange)> body) {
  if (bounds.empty())
    return body({}, inits);
  unsigned depth = bounds.size() / 2;
  ValueRange loops = DefineLoopsOp::create(builder, loc, depth).getLoops();
  auto [constants, values] = decomposeMixedValues(bounds);
  nest = IterateOp::create(builder, loc, inits.getTypes(), loops, loops, values, inits,
                           ArrayRef(constants));

  SmallVector<Type> arguments(depth, builder.getIndexType());
  llvm::append_range(arguments, inits.getTypes());
  OpBuilder::InsertionGuard guard(builder);
  Block *block =
      builder.createBlock(&nest.getRegion(), {}, arguments, SmallVector(arguments.size(), loc));
  SmallVector<Value> carried = body(nest.getInductionVars(), nest.getRegionIterArgs());
  builder.setInsertionPointToEnd(block);
  YieldOp::create(builder, loc, carried);
  return nest.getResults();
}

Schedule::Schedule(IterateOp nest) : nest(nest), builder(nest), leaves(nest.getScheduledLoops()) {
  holder = OptimizeLoopsOp::create(builder, nest.getLoc(), ValueRange(leaves).getTypes());
  builder.createBlock(&holder.getRegion());
  builder.setInsertionPoint(ReturnLoopsOp::create(builder, nest.getLoc(), leaves));
  nest.getScheduledLoopsMutable().assign(holder.getLoops());
}

bool Schedule::exists(IterateOp nest) {
  return !llvm::all_of(nest.getLoops(), [](Value loop) {
    return llvm::all_of(loop.getUsers(), llvm::IsaPred<IterateOp>);
  });
}

std::pair<Value, Value> Schedule::block(Value loop, int64_t size) {
  auto op = BlockOp::create(builder, nest.getLoc(), loop.getType(), loop.getType(), loop, size);
  Value *place = llvm::find(leaves, loop);
  *place = op.getWithin();
  leaves.insert(place, op.getTiles());
  updateResults();
  return {op.getTiles(), op.getWithin()};
}

void Schedule::vectorize(Value loop, int64_t width) {
  VectorizeOp::create(builder, nest.getLoc(), loop, width);
}

void Schedule::parallel(ValueRange loops) { ParallelOp::create(builder, nest.getLoc(), loops); }

void Schedule::updateResults() {
  OpBuilder outside(holder);
  auto wider = OptimizeLoopsOp::create(outside, nest.getLoc(), ValueRange(leaves).getTypes());
  wider.getRegion().takeBody(holder.getRegion());
  wider.getBody()->getTerminator()->setOperands(leaves);
  nest.getScheduledLoopsMutable().assign(wider.getLoops());
  std::exchange(holder, wider).erase();
}

} // namespace stairwell::krnl
