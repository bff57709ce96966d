#include "compiler_core/memory/pooling/PoolLayout.h"

#include "compiler_core/memory/pooling/Skyline.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

/// Hoists a value that is about to lose a use, so that `EntrySizes::finish` erases it if it is
/// dead.
void release(Value value, EntrySizes &entry) {
  if (entry.isKnownAtEntry(value))
    entry.hoist(value);
}

void eraseIfEmpty(Operation *pool, EntrySizes &entry) {
  if (isPool(pool->getResult(0)))
    return;
  for (Operation *dealloc : llvm::make_early_inc_range(pool->getUsers()))
    dealloc->erase();
  for (OpOperand &size : pool->getOpOperands())
    release(size.get(), entry);
  pool->erase();
}

} // namespace

std::optional<Obstacle> obstacleTo(const Lifetime &buffer, EntrySizes &entry) {
  Value value = buffer.aliases.front();
  auto alloc = dyn_cast<memref::AllocOp>(buffer.definition);
  if (!elementBytes(cast<MemRefType>(value.getType())) ||
      (alloc && alloc.getAlignment().value_or(0) > poolAlignment))
    return Obstacle::UnusualType;
  if (!entry.hasSizeKnownAtEntry(value))
    return Obstacle::SizeFromData;
  if (!runsSequentially(buffer.definition))
    return Obstacle::InLoopNest;
  if (buffer.escapes)
    return Obstacle::Escapes;
  return std::nullopt;
}

SmallVector<const Lifetime *> movableBuffers(func::FuncOp function, const Lifetimes &lifetimes,
                                             EntrySizes &entry) {
  SmallVector<const Lifetime *> movable;
  for (krnl::GetRefOp buffer : unplannedGetRefsIn(function))
    if (!isPool(buffer) && !obstacleTo(lifetimes.of(buffer), entry))
      movable.push_back(&lifetimes.of(buffer));
  return movable;
}

void removeFromPool(krnl::GetRefOp buffer, EntrySizes &entry) {
  Operation *pool = buffer.getPool().getDefiningOp();
  release(buffer.getOffset(), entry);
  buffer.erase();
  eraseIfEmpty(pool, entry);
}

memref::AllocOp stackInOnePool(func::FuncOp function, ArrayRef<Stacking> stackings,
                               EntrySizes &entry, ByteCounts &counts) {
  OpBuilder &builder = entry.builder();
  const Location location = function.getLoc();
  std::map<ByteCounts::Count, Value> numbers;
  auto numberOf = [&](const ByteCounts::Count &count) {
    Value &number = numbers[count];
    if (number)
      return number;
    if (std::optional<int64_t> bytes = ByteCounts::constantOf(count))
      return number = arith::ConstantIntOp::create(builder, location, *bytes, 64);
    return number = arith::IndexCastOp::create(builder, location, builder.getI64Type(),
                                               counts.materialize(count));
  };
  DenseMap<Operation *, Value> offsets;
  std::optional<int64_t> bytes;
  Value height;
  for (const Stacking &stacking : stackings) {
    Skyline skyline(ByteCounts::zero());
    SmallVector<Value> own;
    for (auto [buffer, lower, upper] : stacking)
      own.push_back(numberOf(skyline.stack(lower, upper, counts.alignedSizeOf(buffer), counts)));
    const ByteCounts::Count count = skyline.top(counts);
    bytes = stackings.size() == 1 ? ByteCounts::constantOf(count) : std::nullopt;
    const Value top = bytes ? Value() : counts.materialize(count);
    const Value isLower =
        height ? arith::CmpIOp::create(builder, location, arith::CmpIPredicate::slt, top, height)
               : Value();
    DenseMap<std::pair<Value, Value>, Value> choices;
    auto choose = [&](Value now, Value before) {
      Value &chosen = choices[{now, before}];
      if (!chosen)
        chosen =
            before ? builder.createOrFold<arith::SelectOp>(location, isLower, now, before) : now;
      return chosen;
    };
    for (auto [slot, offset] : llvm::zip(stacking, own))
      offsets[slot.buffer] = choose(offset, offsets.lookup(slot.buffer));
    height = choose(top, height);
  }
  const ArrayRef<Slot> bottomUp = stackings.front();
  llvm::SetVector<Operation *> oldPools;
  for (Slot slot : bottomUp) {
    release(slot.buffer.getOffset(), entry);
    slot.buffer.getOffsetMutable().assign(offsets[slot.buffer]);
    oldPools.insert(slot.buffer.getPool().getDefiningOp());
  }

  auto type = MemRefType::get({bytes.value_or(ShapedType::kDynamic)}, builder.getI8Type());
  const SmallVector<Value> sizes(bytes ? 0 : 1, height);
  OpBuilder afterSizes(&function.front(), std::next(builder.getInsertionPoint()));
  auto pool = memref::AllocOp::create(afterSizes, location, type, sizes,
                                      builder.getI64IntegerAttr(poolAlignment));
  for (Slot slot : bottomUp)
    slot.buffer.getPoolMutable().assign(pool);
  for (Operation *oldPool : oldPools)
    eraseIfEmpty(oldPool, entry);
  OpBuilder atExit(function.front().getTerminator());
  memref::DeallocOp::create(atExit, location, pool);
  return pool;
}

} // namespace stairwell::pooling
