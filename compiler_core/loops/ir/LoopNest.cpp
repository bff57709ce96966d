#include "compiler_core/loops/ir/LoopNest.h"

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

bool Schedule::exists(IterateOp nest) {
  return nest->hasAttr(scheduledAttrName) || !llvm::all_of(nest.getLoops(), [](Value loop) {
           return llvm::all_of(loop.getUsers(), llvm::IsaPred<IterateOp>);
         });
}

void Schedule::give(IterateOp nest, int64_t parallel, int64_t chunk, std::optional<unsigned> vector,
                    int64_t lanes) {
  if (parallel == 0 && !vector)
    return;
  ImplicitLocOpBuilder builder(nest.getLoc(), nest);
  SmallVector<Value> loops(nest.getLoops());
  Type type = loops.front().getType();
  auto holder =
      OptimizeLoopsOp::create(builder, SmallVector<Type>(loops.size() + (chunk > 0), type));
  builder.createBlock(&holder.getRegion());
  if (chunk > 0) {
    auto pieces = BlockOp::create(builder, type, type, loops[parallel - 1], chunk);
    loops[parallel - 1] = pieces.getTiles();
    loops.insert(loops.begin() + parallel, pieces.getWithin());
  }
  if (parallel > 0)
    ParallelOp::create(builder, ArrayRef(loops).take_front(parallel));
  if (vector)
    VectorizeOp::create(builder, loops[*vector + (chunk > 0)], lanes);
  ReturnLoopsOp::create(builder, loops);
  nest.getScheduledLoopsMutable().assign(holder.getLoops());
}

} // namespace stairwell::krnl
