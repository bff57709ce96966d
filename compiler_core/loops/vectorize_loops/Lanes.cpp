#include "compiler_core/loops/vectorize_loops/Lanes.h"

#include "compiler_core/loops/ir/BufferAccess.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell {

Operation *combinerOf(scf::ForOp loop, unsigned position) {
  BlockArgument carried = loop.getRegionIterArg(position);
  Operation *combiner = loop.getYieldedValues()[position].getDefiningOp();
  bool isReduction =
      combiner && carried.hasOneUse() && *carried.user_begin() == combiner &&
      combiner->hasOneUse() && carried.getType().isIntOrFloat() &&
      isa<arith::AddFOp, arith::MulFOp, arith::MaximumFOp, arith::MinimumFOp, arith::AddIOp,
          arith::MulIOp, arith::MaxSIOp, arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp,
          arith::AndIOp, arith::OrIOp, arith::MaxNumFOp, arith::MinNumFOp>(combiner);
  return isReduction ? combiner : nullptr;
}

Lanes::Lanes(scf::ForOp loop) {
  if (getConstantIntValue(loop.getStep()) != 1 || !loop.getInductionVar().getType().isIndex())
    reason = "it does not count an index in steps of 1";
  strides[loop.getInductionVar()] = 1;
  for (auto [position, carried] : llvm::enumerate(loop.getRegionIterArgs())) {
    strides[carried] = std::nullopt;
    if (!combinerOf(loop, position))
      reason = "it carries a value that is no sum, product, minimum or maximum";
  }
  loop.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
  checkMemory(loop);
}

std::optional<int64_t> Lanes::stride(Value value) const {
  auto found = strides.find(value);
  return found == strides.end() ? 0 : found->second;
}

void Lanes::visit(Operation *op) {
  auto uniform = [&](Value value) { return isUniform(value); };
  bool isShared = op->getNumRegions() == 0 && llvm::all_of(op->getOperands(), uniform);
  auto isEvenlySpaced = [&](Value value) { return stride(value).has_value(); };
  if (isa<scf::YieldOp, memref::StoreOp>(op) ||
      (isa<memref::PrefetchOp>(op) && llvm::all_of(op->getOperands(), isEvenlySpaced)) ||
      (isShared && (isMemoryEffectFree(op) || isa<memref::LoadOp>(op))))
    return;

  if (auto inner = dyn_cast<scf::ForOp>(op)) {
    if (!llvm::all_of(op->getOperands().take_front(inner.getNumControlOperands()), uniform))
      reason = "the bounds of an inner loop differ between iterations";
    for (Value carried : inner.getRegionIterArgs())
      strides[carried] = std::nullopt;
  } else if (!isa<scf::IfOp, memref::LoadOp>(op) && !OpTrait::hasElementwiseMappableTraits(op)) {
    reason = "it holds an op that has no vector form";
  }
  for (Value result : op->getResults()) {
    if (!result.getType().isIntOrIndexOrFloat())
      reason = "it computes a value that is no scalar";
    strides[result] = strideOfResult(op);
  }
}

std::optional<int64_t> Lanes::strideOfResult(Operation *op) const {
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) ||
      !op->getResult(0).getType().isIndex())
    return std::nullopt;
  std::optional<int64_t> left = stride(op->getOperand(0));
  std::optional<int64_t> right = stride(op->getOperand(1));
  if (!left || !right)
    return std::nullopt;
  if (isa<arith::AddIOp>(op))
    return *left + *right;
  if (isa<arith::SubIOp>(op))
    return *left - *right;
  if (std::optional<int64_t> factor = getConstantIntValue(op->getOperand(1)))
    return *left * *factor;
  if (std::optional<int64_t> factor = getConstantIntValue(op->getOperand(0)))
    return *right * *factor;
  return std::nullopt;
}

void Lanes::checkMemory(scf::ForOp loop) {
  SmallVector<krnl::BufferAccess> accesses = krnl::accessesIn(loop);
  for (const krnl::BufferAccess &access : accesses)
    if (!cast<MemRefType>(access.buffer.getType()).getLayout().isIdentity() ||
        !access.element.getType().isIntOrIndexOrFloat())
      reason = "it uses a buffer that is not a contiguous array of scalars";
  if (!krnl::iterationsAreIndependent(accesses, loop.getInductionVar()))
    reason = "one iteration may write what another uses";
}

} // namespace stairwell
