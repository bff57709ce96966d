#include "compiler_core/loops/convert_krnl_to_affine/IterationPair.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace stairwell {

std::optional<int64_t> LinearForm::constant() const {
  bool varies = llvm::any_of(llvm::drop_begin(terms), [](int64_t factor) { return factor != 0; });
  return varies ? std::nullopt : std::optional(terms.front());
}

LinearForm LinearForm::operator+(const LinearForm &other) const {
  LinearForm sum = *this;
  sum.terms.resize(std::max(terms.size(), other.terms.size()));
  for (auto [total, term] : llvm::zip(sum.terms, other.terms))
    total += term;
  return sum;
}

LinearForm LinearForm::operator*(int64_t factor) const {
  LinearForm scaled = *this;
  for (int64_t &term : scaled.terms)
    term *= factor;
  return scaled;
}

IterationPair::IterationPair(krnl::IterateOp nest, ArrayRef<krnl::ScheduledLoop> loops)
    : nest(nest) {
  for (Side side : {Earlier, Later}) {
    for (size_t level = 0; level < loops.size(); ++level)
      requireNonNegative(stepCounts[side].emplace_back(variable()));
    for (auto [range, counter] : llvm::enumerate(nest.getInductionVars())) {
      // The finer loops together stay within one step of a coarser one.
      LinearForm distance;
      for (size_t level : llvm::reverse(llvm::seq(loops.size()))) {
        if (loops[level].range != range)
          continue;
        requireNonNegative(LinearForm(loops[level].step - 1) - distance);
        distance = distance + steps(side, level) * loops[level].step;
      }
      LinearForm position = valueOf(side, nest.getLowerBounds()[range]) + distance;
      requireNonNegative(valueOf(side, nest.getUpperBounds()[range]) - position - 1);
      known[side][counter] = position;
    }
  }
}

LinearForm IterationPair::variable() {
  LinearForm form;
  form.terms.resize(++variableCount + 1);
  form.terms.back() = 1;
  return form;
}

LinearForm IterationPair::unknown() {
  isExact = false;
  return variable();
}

LinearForm IterationPair::within(const LinearForm &lower, const LinearForm &upper) {
  LinearForm form = variable();
  requireNonNegative(form - lower);
  requireNonNegative(upper - form - 1);
  return form;
}

LinearForm IterationPair::valueOf(Side side, OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return *constant;
  auto value = cast<Value>(index);
  bool isOutside = !nest.getRegion().isAncestor(value.getParentRegion());
  side = isOutside ? Earlier : side;
  if (auto found = known[side].find(value); found != known[side].end())
    return found->second;
  LinearForm form = isOutside ? variable() : translate(side, value);
  return known[side][value] = form;
}

LinearForm IterationPair::valueOf(Side side, AffineExpr expr, unsigned dimCount,
                                  ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return valueOf(side, operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return valueOf(side, operands[dimCount + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  LinearForm left = valueOf(side, binary.getLHS(), dimCount, operands);
  LinearForm right = valueOf(side, binary.getRHS(), dimCount, operands);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return product(left, right);
  case AffineExprKind::Mod:
    return left - product(quotient(left, right), right);
  case AffineExprKind::CeilDiv:
    return quotient(left + right - 1, right);
  default:
    return quotient(left, right);
  }
}

LinearForm IterationPair::translate(Side side, Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return counterOf(side, cast<BlockArgument>(value));
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return valueOf(side, apply.getMap().getResult(0), apply.getMap().getNumDims(),
                   op->getOperands());
  if (!value.getType().isIndex() ||
      !isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::MinUIOp, arith::MinSIOp,
           arith::DivUIOp, arith::DivSIOp, arith::RemUIOp, arith::RemSIOp>(op))
    return unknown();
  LinearForm left = valueOf(side, op->getOperand(0)), right = valueOf(side, op->getOperand(1));
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return isa<arith::AddIOp>(op) ? left + right : left - right;
  if (isa<arith::MulIOp>(op))
    return product(left, right);
  if (isa<arith::MinUIOp, arith::MinSIOp>(op)) {
    if (isNeverNegative(left) && isNeverNegative(right - left))
      return left;
    LinearForm least = unknown();
    if (isNeverNegative(right))
      requireNonNegative(right - least);
    return least;
  }
  // Signed, unsigned and flooring arithmetic agree from zero up.
  if (!isNeverNegative(left))
    return unknown();
  LinearForm whole = quotient(left, right);
  return isa<arith::DivUIOp, arith::DivSIOp>(op) ? whole : left - product(whole, right);
}

/// Of a loop inside the nest.
LinearForm IterationPair::counterOf(Side side, BlockArgument counter) {
  Operation *owner = counter.getOwner()->getParentOp();
  unsigned position = counter.getArgNumber();
  auto between = [&](OpFoldResult lower, OpFoldResult upper, int64_t step) {
    LinearForm first = valueOf(side, lower), count = variable();
    requireNonNegative(count);
    requireNonNegative(valueOf(side, upper) - first - count * step - 1);
    return first + count * step;
  };
  if (auto inner = dyn_cast<krnl::IterateOp>(owner); inner && position < inner.getLoops().size())
    return between(inner.getLowerBounds()[position], inner.getUpperBounds()[position], 1);
  auto loop = dyn_cast<LoopLikeOpInterface>(owner);
  if (!loop || loop.getSingleInductionVar() != counter)
    return unknown();
  std::optional<OpFoldResult> lower = loop.getSingleLowerBound(),
                              upper = loop.getSingleUpperBound();
  std::optional<int64_t> step = getConstantIntValue(loop.getSingleStep().value_or(Value(counter)));
  return lower && upper && step ? between(*lower, *upper, *step) : unknown();
}

LinearForm IterationPair::product(const LinearForm &left, const LinearForm &right) {
  if (std::optional<int64_t> factor = right.constant())
    return left * *factor;
  std::optional<int64_t> factor = left.constant();
  return factor ? right * *factor : unknown();
}

LinearForm IterationPair::quotient(const LinearForm &dividend, const LinearForm &divisor) {
  int64_t by = divisor.constant().value_or(0);
  if (by < 1)
    return unknown();
  LinearForm whole = variable();
  requireNonNegative(dividend - whole * by);
  requireNonNegative(whole * by + (by - 1) - dividend);
  return whole;
}

bool IterationPair::isNeverNegative(const LinearForm &form) const {
  IterationPair negative = *this;
  negative.requireNonNegative(LinearForm(-1) - form);
  return !negative.isPossible();
}

bool IterationPair::isPossible(Effort effort) const {
  for (const LinearForm &form : zeros) {
    int64_t divisor = 0;
    for (int64_t factor : llvm::drop_begin(form.terms))
      divisor = std::gcd(divisor, factor);
    if (divisor == 0 ? form.terms.front() != 0 : form.terms.front() % divisor != 0)
      return false;
  }
  if (effort == Effort::Divisors)
    return true;
  presburger::IntegerPolyhedron points(presburger::PresburgerSpace::getSetSpace(variableCount));
  auto rowOf = [&](const LinearForm &form) {
    SmallVector<int64_t> row(llvm::drop_begin(form.terms));
    row.resize(variableCount);
    row.push_back(form.terms.front());
    return row;
  };
  for (const LinearForm &form : zeros)
    points.addEquality(rowOf(form));
  for (const LinearForm &form : nonNegatives)
    points.addInequality(rowOf(form));
  return !presburger::Simplex(points).isEmpty() &&
         (effort == Effort::Fractions || !points.isIntegerEmpty());
}

} // namespace stairwell
