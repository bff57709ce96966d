#include "compiler_core/queries/profile/Work.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/memory/pooling/Lifetimes.h"
#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>

using namespace mlir;

namespace stairwell {
namespace {

/// Counts that cannot be known are NaN, which spreads through the arithmetic by itself.
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

double orUnknown(std::optional<int64_t> number) {
  return number ? static_cast<double>(*number) : unknown;
}

double lanesOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? static_cast<double>(vector.getNumElements()) : 1;
}

double flopsOf(Operation *op) {
  if (op->getNumResults() != 1 || !isa<FloatType>(getElementTypeOrSelf(op->getResult(0))))
    return 0;
  const double lanes = lanesOf(op->getResult(0).getType());
  if (isa<math::FmaOp, vector::FMAOp>(op))
    return 2 * lanes;
  const bool isArithmetic =
      isa_and_present<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
      !isa<arith::ConstantOp, arith::SelectOp, CastOpInterface>(op);
  return isArithmetic ? lanes : 0;
}

class WorkCounter {
public:
  WorkCounter(pooling::SizeEvaluator &sizes, SymbolTableCollection &symbols)
      : sizes(sizes), symbols(symbols) {}

  void count(Operation *op, double times) {
    if (auto branch = dyn_cast<scf::IfOp>(op); branch && branch.getElseRegion().empty() &&
                                               !branch.getThenRegion().getOps<scf::ForOp>().empty())
      return;
    if (const double each = flopsOf(op))
      flops += times * each;
    auto contract = dyn_cast<krnl::ContractOp>(op);
    if (contract)
      flops += 2 * times * tripsOf(op) * product(contract.getDepth());
    else if (isa<func::CallOp>(op))
      flops = unknown;
    countAccesses(op, times);
    for (Region &region : op->getRegions()) {
      const double inside = times * tripsOf(op);
      // Decoding weights is no work that the model asks for.
      const bool decodes = contract && &region != &contract.getEpilogue();
      for (Operation &inner : region.getOps())
        decodes ? countAccesses(&inner, unknown) : count(&inner, inside);
    }
  }

  Work total() {
    double bytes = 0;
    // fmin takes the one that is known: no more than the buffer, and no more than was asked for.
    for (const auto &[access, asked] : bytesAsked)
      bytes += std::fmin(asked, orUnknown(sizes.bytesOf(access.first)));
    auto ifKnown = [](double count) { return std::isnan(count) ? std::optional<double>() : count; };
    return {ifKnown(flops), ifKnown(bytes)};
  }

private:
  double number(OpFoldResult value) {
    return orUnknown(isa<Value>(value) ? sizes.valueOf(cast<Value>(value))
                                       : getConstantIntValue(value));
  }

  double product(ValueRange factors) {
    double result = 1;
    for (Value factor : factors)
      result *= number(factor);
    return result;
  }

  double trips(OpFoldResult lower, OpFoldResult upper, double step) {
    return std::max(std::ceil((number(upper) - number(lower)) / step), 0.0);
  }

  double tripsOf(Operation *op) {
    if (auto contract = dyn_cast<krnl::ContractOp>(op))
      return product(contract.getBatch()) * product(contract.getRows()) *
             number(contract.getColumns());
    double result = 1;
    if (auto nest = dyn_cast<krnl::IterateOp>(op)) {
      for (auto [lower, upper] : llvm::zip(nest.getLowerBounds(), nest.getUpperBounds()))
        result *= trips(lower, upper, 1);
    } else if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
      const auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds(),
                 steps = loop.getLoopSteps();
      if (!lowers || !uppers || !steps)
        return unknown;
      for (auto [lower, upper, step] : llvm::zip(*lowers, *uppers, *steps))
        result *= trips(lower, upper, number(step));
    } else if (!isa<scf::IfOp, affine::AffineIfOp, scf::ReduceOp, memref::AllocaScopeOp>(op)) {
      return unknown;
    }
    return result;
  }

  void countAccesses(Operation *op, double times) {
    if (isa<ViewLikeOpInterface, memref::DimOp, memref::DeallocOp, memref::PrefetchOp>(op))
      return;
    const bool takesOneElement =
        isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp, memref::StoreOp>(op);
    for (OpOperand &operand : op->getOpOperands()) {
      auto type = dyn_cast<MemRefType>(operand.get().getType());
      if (!type || operand.get().getDefiningOp<memref::AllocaOp>())
        continue;
      const double asked =
          takesOneElement ? times * orUnknown(pooling::elementBytes(type)) : unknown;
      const pooling::AccessKind kind = pooling::kindOf(operand, symbols);
      if (kind.reads)
        bytesAsked[{operand.get(), 0}] += asked;
      if (kind.writes)
        bytesAsked[{operand.get(), 1}] += asked;
    }
  }

  pooling::SizeEvaluator &sizes;
  SymbolTableCollection &symbols;
  double flops = 0;
  /// By buffer, with 0 for reads and 1 for writes.
  DenseMap<std::pair<Value, int>, double> bytesAsked;
};

Work workOfOneCall(Operation *op, pooling::SizeEvaluator &sizes, SymbolTableCollection &symbols) {
  auto call = dyn_cast<func::CallOp>(op);
  auto callee =
      call ? symbols.lookupNearestSymbolFrom<func::FuncOp>(op, call.getCalleeAttr()) : nullptr;
  if (!callee || callee.isExternal()) {
    WorkCounter counter(sizes, symbols);
    counter.count(op, 1);
    return counter.total();
  }
  pooling::SizeEvaluator inside(callee, call.getOperands(), sizes);
  WorkCounter counter(inside, symbols);
  for (Operation &inner : callee.getOps())
    counter.count(&inner, callee.getBody().hasOneBlock() ? 1 : unknown);
  Work work = counter.total();
  for (Value operand : call.getOperands())
    if (isa_and_present<krnl::GlobalOp, memref::GetGlobalOp>(
            krnl::underlyingBuffer(operand).getDefiningOp()))
      work.weightBytes += sizes.bytesOf(operand).value_or(0);
  return work;
}

} // namespace

Work workOf(Operation *op, pooling::SizeEvaluator &sizes, SymbolTableCollection &symbols) {
  auto rounds = dyn_cast<scf::ForOp>(op->getParentOp());
  if (!rounds || !rounds->hasAttr(krnl::bandsAttrName))
    return workOfOneCall(op, sizes, symbols);
  // Bands at the edges are shorter, so it is the mean.
  const int64_t first = getConstantIntValue(rounds.getLowerBound()).value_or(0);
  const int64_t end = getConstantIntValue(rounds.getUpperBound()).value_or(first);
  Work mean{0.0, 0.0};
  for (int64_t round = first; round < end; ++round) {
    pooling::SizeEvaluator now = sizes.assuming(rounds.getInductionVar(), round);
    const Work work = workOfOneCall(op, now, symbols);
    if (!work.flops || !work.bytes)
      return work;
    *mean.flops += *work.flops / (end - first);
    *mean.bytes += *work.bytes / (end - first);
    mean.weightBytes = work.weightBytes;
  }
  return mean;
}

} // namespace stairwell
