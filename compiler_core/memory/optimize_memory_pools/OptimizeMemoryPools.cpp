#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/memory/optimize_memory_pools/InPlace.h"
#include "compiler_core/memory/optimize_memory_pools/StackingOrder.h"
#include "compiler_core/memory/pooling/Budget.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_OPTIMIZEMEMORYPOOLS
#define GEN_PASS_DEF_OPTIMIZEMEMORYPOOLS
#include "compiler_core/memory/optimize_memory_pools/Pass.h.inc"

namespace {

void fillWithPoison(OpBuilder &builder, Value buffer) {
  const Location location = buffer.getLoc();
  auto type = cast<MemRefType>(buffer.getType());
  TypedAttr poison;
  if (auto real = dyn_cast<FloatType>(type.getElementType()))
    poison = builder.getFloatAttr(real, APFloat::getQNaN(real.getFloatSemantics()));
  else if (type.getElementType().isSignlessIntOrIndex())
    poison = builder.getIntegerAttr(type.getElementType(), -1);
  else
    return;
  Value value = arith::ConstantOp::create(builder, location, poison);
  SmallVector<Value> sizes;
  for (int64_t axis = 0; axis < type.getRank(); ++axis)
    sizes.push_back(builder.createOrFold<memref::DimOp>(location, buffer, axis));
  const SmallVector<Value> zeros(sizes.size(),
                                 arith::ConstantIndexOp::create(builder, location, 0));
  const SmallVector<Value> ones(sizes.size(), arith::ConstantIndexOp::create(builder, location, 1));
  scf::buildLoopNest(builder, location, zeros, sizes, ones,
                     [&](OpBuilder &inner, Location, ValueRange indices) {
                       memref::StoreOp::create(inner, location, value, buffer, indices);
                     });
}

void poisonDeadRanges(func::FuncOp function) {
  const pooling::Lifetimes lifetimes(function);
  for (const pooling::Lifetime &buffer : lifetimes.buffers()) {
    if (!isa<krnl::GetRefOp>(buffer.definition) || !buffer.first ||
        !pooling::runsSequentially(buffer.definition))
      continue;
    OpBuilder builder(buffer.first);
    fillWithPoison(builder, buffer.aliases.front());
    builder.setInsertionPointAfter(buffer.last);
    fillWithPoison(builder, buffer.aliases.front());
  }
}

struct OptimizeMemoryPoolsPass : impl::OptimizeMemoryPoolsBase<OptimizeMemoryPoolsPass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(readOptions()))
      return signalPassFailure();
    SymbolTableCollection symbols;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      plan(function, symbols);
      if (failed(pooling::checkBudget(function, typical)))
        return signalPassFailure();
      if (poison)
        poisonDeadRanges(function);
    }
  }

  LogicalResult readOptions() {
    const std::optional<memory::Strategy> known = memory::parseStrategy(strategy.getValue());
    if (!known)
      return emitError(getOperation().getLoc())
             << "'" << strategy.getValue()
             << "' is not a strategy; use no-reuse, first-fit, greedy-by-size or search";
    options = {.strategy = *known,
               .budget = std::clamp<int64_t>(budget, 0, 1'000'000'000),
               .limit = krnl::memoryBudgetOf(getOperation()).value_or(INT64_MAX)};
    for (StringRef size : typicalSizes) {
      const auto [name, digits] = size.rsplit(':');
      int64_t &value = typical.byName[name.str()];
      if (digits.getAsInteger(10, value) || value < 0)
        return emitError(getOperation().getLoc())
               << "typical-sizes takes NAME:VALUE, not '" << size << "'";
    }
    return success();
  }

  void plan(func::FuncOp function, SymbolTableCollection &symbols) {
    pooling::Lifetimes lifetimes(function);
    pooling::EntrySizes entry(function);
    SmallVector<const pooling::Lifetime *> buffers = movableBuffers(function, lifetimes, entry);
    if (buffers.empty())
      return;
    pooling::ByteCounts counts(entry, function.getLoc());
    const bool reuses = options.strategy != memory::Strategy::NoReuse;
    if (reuses && inPlace && reuseInputsInPlace(buffers, lifetimes, counts, symbols)) {
      lifetimes = pooling::Lifetimes(function);
      buffers = movableBuffers(function, lifetimes, entry);
    }

    SmallVector<pooling::Slot> slots;
    for (const pooling::Lifetime *buffer : buffers) {
      auto getRef = cast<krnl::GetRefOp>(buffer->definition);
      if (getRef->use_empty())
        removeFromPool(getRef, entry);
      else if (reuses)
        slots.push_back({getRef, buffer->lower, std::max(buffer->upper, buffer->lower + 1)});
      else
        slots.push_back({getRef, 0, 1});
    }
    if (!slots.empty()) {
      stackInOnePool(function, stackingOrders(function, slots, options, typical), entry, counts)
          ->setAttr(pooling::strategyAttribute, StringAttr::get(&getContext(), strategy));
    }
    entry.finish();
  }

  memory::PlacementOptions options;
  pooling::SizeChoice typical;
};

} // namespace
} // namespace stairwell
