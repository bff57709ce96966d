#include "compiler_core/memory/pooling/PoolLayout.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_ENABLEMEMORYPOOL
#define GEN_PASS_DEF_ENABLEMEMORYPOOL
#include "compiler_core/memory/enable_memory_pool/Pass.h.inc"

namespace {

Value allocatePoolFor(memref::AllocOp alloc, OpBuilder &builder) {
  const Location location = alloc.getLoc();
  int64_t staticBytes = *pooling::elementBytes(alloc.getType());
  for (int64_t size : alloc.getType().getShape())
    staticBytes *= ShapedType::isDynamic(size) ? 1 : size;
  if (alloc.getType().hasStaticShape())
    return memref::AllocOp::create(builder, location,
                                   MemRefType::get({staticBytes}, builder.getI8Type()));
  Value bytes = arith::ConstantIndexOp::create(builder, location, staticBytes);
  for (Value size : alloc.getDynamicSizes())
    bytes = arith::MulIOp::create(builder, location, size, bytes);
  return memref::AllocOp::create(
      builder, location, MemRefType::get({ShapedType::kDynamic}, builder.getI8Type()), bytes);
}

void moveIntoPool(const pooling::Lifetime &buffer, Value zero) {
  auto alloc = cast<memref::AllocOp>(buffer.definition);
  RewriteStep step("MoveIntoPool", alloc);
  OpBuilder builder(alloc);
  Value pool = allocatePoolFor(alloc, builder);
  if (alloc.getAlignment())
    pool.getDefiningOp<memref::AllocOp>().setAlignment(alloc.getAlignment());
  for (Value alias : buffer.aliases)
    for (OpOperand &use : llvm::make_early_inc_range(alias.getUses()))
      if (isa<memref::DeallocOp>(use.getOwner()))
        use.set(pool);
  alloc->replaceAllUsesWith(krnl::GetRefOp::create(builder, alloc.getLoc(), alloc.getType(), pool,
                                                   zero, alloc.getDynamicSizes()));
  alloc.erase();
}

/// A lowering frees its buffers at the end of their block.
void freeAfterLastUse(const pooling::Lifetime &buffer) {
  Block *block = buffer.definition->getBlock();
  Operation *last = buffer.last ? block->findAncestorOpInBlock(*buffer.last) : nullptr;
  auto frees =
      llvm::filter_to_vector(buffer.definition->getUsers(), llvm::IsaPred<memref::DeallocOp>);
  if (!last || frees.size() != 1 || frees.front()->getBlock() != block)
    return;
  RewriteStep step("FreeAfterLastUse", frees.front());
  frees.front()->moveAfter(last);
}

void explain(pooling::Obstacle obstacle, const pooling::Lifetime &buffer) {
  using enum pooling::Obstacle;
  if (Reasons why{buffer.definition->getLoc(), "memory"})
    why.declined("its buffer of {0} is neither in the pool nor in place, since {1}",
                 sizeInWords(buffer.aliases.front().getType()),
                 obstacle == Escapes        ? "it is a result"
                 : obstacle == SizeFromData ? "its size depends on data"
                 : obstacle == InLoopNest   ? "a loop nest allocates it"
                                            : "the pool cannot hold its type or its alignment");
}

struct EnableMemoryPoolPass : impl::EnableMemoryPoolBase<EnableMemoryPoolPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (function.isExternal() || !pooling::getRefsIn(function).empty())
        continue;
      const pooling::Lifetimes lifetimes(function);
      pooling::EntrySizes entry(function);
      SmallVector<const pooling::Lifetime *> intermediates;
      for (const pooling::Lifetime &buffer : lifetimes.buffers()) {
        std::optional<pooling::Obstacle> obstacle = pooling::obstacleTo(buffer, entry);
        if (obstacle)
          explain(*obstacle, buffer);
        else
          intermediates.push_back(&buffer);
        if (obstacle == pooling::Obstacle::SizeFromData)
          freeAfterLastUse(buffer);
      }
      if (intermediates.empty())
        continue;
      auto builder = OpBuilder::atBlockBegin(&function.front());
      Value zero = arith::ConstantIntOp::create(builder, function.getLoc(), 0, 64);
      for (const pooling::Lifetime *buffer : intermediates)
        moveIntoPool(*buffer, zero);
    }
  }
};

} // namespace
} // namespace stairwell
