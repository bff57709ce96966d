#include "compiler_core/loops/thread_loops/WorkEstimate.h"

#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/support/ir/ScalarCosts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

#include <cmath>

using namespace mlir;

namespace stairwell {
namespace {

/// What one operation handles, at most.
constexpr double lanes = 16, copiedBytes = 16;
/// A function is visited for each call of it. So much code is no small work.
constexpr int mostVisitedOps = 100'000;

double ownWork(Operation *op) {
  auto vector = op->getNumResults() == 1 ? dyn_cast<VectorType>(op->getResultTypes()[0]) : nullptr;
  return costOf(op) * (vector ? std::ceil(vector.getNumElements() / lanes) : 1);
}

} // namespace

WorkEstimate::WorkEstimate(Operation *op, Operation *scope, SymbolTableCollection &symbols)
    : root(op), scope(scope), symbols(symbols), builder(op->getLoc(), op->getContext()) {
  builder.setInsertionPointToEnd(&code);
  Frame outermost;
  total = workOf(op, outermost);
}

std::optional<double> WorkEstimate::constant() const {
  return total && !total->computed ? std::optional(total->number) : std::nullopt;
}

Value WorkEstimate::buildIsAtLeast(double least) {
  if (!total || !total->computed)
    return {};
  Value work = valueOf(*total);
  Value isEnough =
      arith::CmpFOp::create(builder, arith::CmpFPredicate::UGE, work, valueOf({.number = least}));
  for (Operation &op : llvm::make_early_inc_range(llvm::drop_begin(llvm::reverse(code))))
    if (op.use_empty())
      op.erase();
  root->getBlock()->getOperations().splice(root->getIterator(), code.getOperations());
  return isEnough;
}

std::optional<WorkEstimate::Amount> WorkEstimate::workOf(Operation *op, Frame &frame) {
  // The first round of bands says nothing about the others.
  if (++visitedOps > mostVisitedOps || op->hasAttr(krnl::bandsAttrName))
    return std::nullopt;
  if (auto copy = dyn_cast<krnl::MemcpyOp>(op)) {
    std::optional<Amount> bytes = amountOf(copy.getBytes(), frame);
    return bytes ? std::optional(product(*bytes, {.number = 1 / copiedBytes})) : std::nullopt;
  }
  if (auto copy = dyn_cast<memref::CopyOp>(op)) {
    auto type = cast<ShapedType>(copy.getSource().getType());
    if (!type.hasStaticShape())
      return std::nullopt;
    return Amount{.number = double(type.getNumElements())};
  }
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    if (!scope->hasTrait<OpTrait::SymbolTable>())
      return std::nullopt;
    Operation *callee = call.resolveCallableInTable(&symbols);
    bool recurses = false;
    for (Frame *outer = &frame; outer; outer = outer->caller)
      recurses |= outer->call == op;
    Frame inner{.call = op, .caller = &frame};
    return callee && !recurses ? workInside(callee, inner) : std::nullopt;
  }

  std::optional<Amount> work = workInside(op, frame);
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!work || !loop)
    return work;
  auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds();
  auto steps = loop.getLoopSteps();
  if (!lowers || !uppers || !steps)
    return std::nullopt;
  for (auto [lower, upper, step] : llvm::zip(*lowers, *uppers, *steps)) {
    std::optional<Amount> trips = tripsOf(lower, upper, step, frame);
    if (!trips)
      return std::nullopt;
    work = product(*work, *trips);
  }
  return work;
}

std::optional<WorkEstimate::Amount> WorkEstimate::workInside(Operation *op, Frame &frame) {
  Amount work{.number = ownWork(op)};
  for (Region &region : op->getRegions()) {
    // Its branches may be a loop.
    if (!region.empty() && !region.hasOneBlock())
      return std::nullopt;
    for (Operation &inner : region.getOps()) {
      std::optional<Amount> part = workOf(&inner, frame);
      if (!part)
        return std::nullopt;
      work.number += part->number;
      if (work.computed && part->computed)
        work.computed = arith::AddFOp::create(builder, work.computed, part->computed);
      else if (part->computed)
        work.computed = part->computed;
    }
  }
  return work;
}

std::optional<WorkEstimate::Amount> WorkEstimate::tripsOf(OpFoldResult lower, OpFoldResult upper,
                                                          OpFoldResult step, Frame &frame) {
  std::optional<Amount> from = amountOf(lower, frame), to = amountOf(upper, frame),
                        stride = amountOf(step, frame);
  if (!from || !to || !stride)
    return std::nullopt;
  if (!from->computed && !to->computed && !stride->computed)
    return Amount{.number = std::max(1.0, std::ceil((to->number - from->number) / stride->number))};
  Value end = valueOf(*to);
  Value length = builder.createOrFold<arith::SubFOp>(end, valueOf(*from));
  Value trips = builder.createOrFold<arith::DivFOp>(length, valueOf(*stride));
  return Amount{.computed = arith::MaxNumFOp::create(builder, trips, valueOf({.number = 1}))};
}

std::optional<WorkEstimate::Amount> WorkEstimate::amountOf(OpFoldResult integer, Frame &frame) {
  if (auto value = dyn_cast<Value>(integer); value && !getConstantIntValue(value)) {
    if (!(value = beforehand(value, frame)))
      return std::nullopt;
    integer = value;
  }
  if (std::optional<int64_t> number = getConstantIntValue(integer))
    return Amount{.number = double(*number)};
  auto value = cast<Value>(integer);
  if (value.getType().isIndex())
    value = arith::IndexCastOp::create(builder, builder.getI64Type(), value);
  return Amount{.computed = arith::SIToFPOp::create(builder, builder.getF32Type(), value)};
}

/// The same value, computed before the root; null if it cannot be.
Value WorkEstimate::beforehand(OpFoldResult integer, Frame &frame) {
  auto value = dyn_cast<Value>(integer);
  if (!value)
    return arith::ConstantOp::create(builder, cast<TypedAttr>(cast<Attribute>(integer)));
  if (!frame.call && !root->isAncestor(value.getParentRegion()->getParentOp()))
    return value;
  if (!frame.copies.contains(value)) {
    Value copy = copyOf(value, frame);
    frame.copies[value] = copy;
  }
  return frame.copies.at(value);
}

Value WorkEstimate::copyOf(Value value, Frame &frame) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (isa<FunctionOpInterface>(owner) && frame.call)
      return beforehand(cast<CallOpInterface>(frame.call).getArgOperands()[argument.getArgNumber()],
                        *frame.caller);
    auto loop = dyn_cast<LoopLikeOpInterface>(owner);
    auto counters = loop ? loop.getLoopInductionVars() : std::nullopt;
    if (auto lowers = counters ? loop.getLoopLowerBounds() : std::nullopt)
      for (auto [counter, lower] : llvm::zip(*counters, *lowers))
        if (counter == value)
          return beforehand(lower, frame);
    return {};
  }
  Operation *op = value.getDefiningOp();
  if (op->getNumRegions() > 0 || op->getNumResults() > 1 || !isPure(op))
    return {};
  IRMapping operands;
  for (Value operand : op->getOperands()) {
    Value copy = beforehand(operand, frame);
    if (!copy)
      return {};
    operands.map(operand, copy);
  }
  Operation *copy = builder.clone(*op, operands);
  SmallVector<Value> folded;
  return succeeded(builder.tryFold(copy, folded)) && !folded.empty() ? folded.front()
                                                                     : copy->getResult(0);
}

Value WorkEstimate::valueOf(Amount amount) {
  if (amount.computed && amount.number == 0)
    return amount.computed;
  Value number = arith::ConstantOp::create(builder, builder.getF32FloatAttr(amount.number));
  return amount.computed ? arith::AddFOp::create(builder, amount.computed, number) : number;
}

WorkEstimate::Amount WorkEstimate::product(Amount left, Amount right) {
  if (!left.computed && !right.computed)
    return {.number = left.number * right.number};
  Value first = valueOf(left);
  return {.computed = arith::MulFOp::create(builder, first, valueOf(right))};
}

} // namespace stairwell
