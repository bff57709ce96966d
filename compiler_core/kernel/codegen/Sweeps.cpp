// The inner loops of a formula: its folds, and the passes that store along their dimensions.

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/ir/LoopNest.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell::kernel {

/// Memory is otherwise idle while a costly fold works on a row that is in the cache.
static void fetchNextRows(FormulaCode &code, Operation *fold) {
  SmallVector<const Place *> places{&code.formula.resultPlace()};
  for (Value part : code.formula.partsOf(termsOf(fold), /*entersGuards=*/false))
    if (auto read = part.getDefiningOp<ReadOp>();
        read && code.formula.varies(part, code.formula.inner))
      places.push_back(&code.formula.placeOf(read));
  for (const Place *place : places) {
    const FormulaCode::Element &element = code.elementOf(*place);
    const ArrayRef<int64_t> shape = cast<MemRefType>(element.buffer.getType()).getShape();
    if (shape.size() < 2 || ShapedType::isDynamic(shape.end()[-2]))
      continue;
    SmallVector<Value> at = code.indicesOf(element);
    Value next = arith::AddIOp::create(code.builder, at.end()[-2], code.index(1));
    at.end()[-2] = arith::MinUIOp::create(code.builder, next, code.index(shape.end()[-2] - 1));
    memref::PrefetchOp::create(code.builder, element.buffer, at, /*isWrite=*/false,
                               /*localityHint=*/2, /*isDataCache=*/true);
  }
}

FormulaCode::Sweep FormulaCode::plan(ArrayRef<unsigned> dims, Value where) {
  Sweep sweep{.dims = Dims(dims)};
  for (auto [loop, own] : llvm::enumerate(schedule.loops)) {
    if (!llvm::is_contained(dims, own.front()))
      continue;
    sweep.loops.push_back(loop);
    sweep.lowers.push_back(builder.getIndexAttr(0));
    sweep.uppers.push_back(trips[loop]);
  }
  auto inside = where ? where.getDefiningOp<InsideOp>() : nullptr;
  if (!inside) {
    sweep.innerCondition = where;
    return sweep;
  }
  const Place &checks = formula.placeOf(inside);
  for (auto [own, size] : llvm::zip(checks.indices, checks.sizes))
    narrow(sweep, own, size);
  return sweep;
}

/// An index that rises along one loop is kept in range by that loop's bounds.
void FormulaCode::narrow(Sweep &sweep, AffineExpr own, OpFoldResult size) {
  auto used =
      llvm::filter_to_vector(sweep.dims, [&](unsigned dim) { return own.isFunctionOfDim(dim); });
  const unsigned *loop = llvm::find_if(
      sweep.loops, [&](unsigned each) { return ArrayRef(schedule.loops[each]) == ArrayRef(used); });
  int64_t step = used.size() == 1 ? strideOf(own, used.front()).value_or(0) : 0;
  if (loop == sweep.loops.end() || step <= 0) {
    Place &checks = used.empty() ? sweep.outerChecks : sweep.innerChecks;
    checks.indices.push_back(own);
    checks.sizes.push_back(size);
    return;
  }

  Value start =
      expand(own.replace(builder.getAffineDimExpr(used.front()), builder.getAffineConstantExpr(0)));
  auto stepsBefore = [&](Value limit) {
    Value room = arith::SubIOp::create(
        builder, builder.createOrFold<arith::AddIOp>(limit, index(step - 1)), start);
    return builder.createOrFold<arith::DivUIOp>(arith::MaxSIOp::create(builder, room, index(0)),
                                                index(step));
  };
  OpFoldResult &lower = sweep.lowers[loop - sweep.loops.begin()];
  OpFoldResult &upper = sweep.uppers[loop - sweep.loops.begin()];
  if (formula.boundOf(own, /*isUpper=*/true).value_or(INT64_MAX) >= constantOf(size))
    upper =
        Value(arith::MinSIOp::create(builder, stepsBefore(valueOf(lowered(size))), valueOf(upper)));
  if (formula.boundOf(own, /*isUpper=*/false).value_or(-1) < 0) {
    Value first = stepsBefore(index(0));
    lower = isa<Value>(lower) ? arith::MaxSIOp::create(builder, first, valueOf(lower)) : first;
  }
  if (isa<Value>(lower))
    lower = Value(arith::MinSIOp::create(builder, valueOf(lower), valueOf(upper)));
}

/// Builds before a sweep what all its points share, other folds above all.
void FormulaCode::hoist(ValueRange roots, ArrayRef<unsigned> dims) {
  if (!dims.empty())
    computeAll(llvm::filter_to_vector(formula.partsOf(roots, /*entersGuards=*/false),
                                      [&](Value part) { return !formula.varies(part, dims); }));
}

/// `ordinal` tells which of the schedule's numbers of lanes is this sweep's.
FormulaCode::Values FormulaCode::run(const Sweep &sweep, unsigned ordinal, ValueRange initial,
                                     function_ref<Values(ValueRange)> step) {
  auto checked = [&](const Place &checks, Value condition, ValueRange unchanged,
                     function_ref<Values()> body) {
    if (checks.indices.empty() && !condition)
      return body();
    return either(condition ? compute(condition) : isInside(checks), body,
                  [&] { return Values(unchanged); });
  };
  return checked(sweep.outerChecks, nullptr, initial, [&] {
    if (sweep.loops.empty())
      return checked(sweep.innerChecks, sweep.innerCondition, initial,
                     [&] { return step(initial); });
    krnl::LoopNest nest(builder, builder.getLoc(), sweep.lowers, sweep.uppers);
    Values totals = nest.reduce(initial, [&](ValueRange counters, ValueRange carried) {
      llvm::SaveAndRestore inner(scope);
      for (auto [loop, counter] : llvm::zip(sweep.loops, counters))
        setCounter(loop, counter);
      for (auto known = scope.values.begin(); known != scope.values.end(); ++known)
        if (formula.varies(known->first, sweep.dims))
          scope.values.erase(known);
      return checked(sweep.innerChecks, sweep.innerCondition, carried,
                     [&] { return step(carried); });
    });
    if (schedule.vector == sweep.loops.back())
      krnl::Schedule::give(nest.get(), 0, 0, sweep.loops.size() - 1,
                           schedule.lanes[std::min<size_t>(ordinal, schedule.lanes.size() - 1)]);
    return totals;
  });
}

FormulaCode::Values FormulaCode::runFold(Operation *fold, ValueRange initial,
                                         function_ref<Values(ValueRange, ValueRange)> step) {
  Range range = *Range::of(fold);
  if (!range.where)
    hoist(termsOf(fold), range.dims);
  bool parks = parking && parking->fold == fold;
  Values totals =
      run(plan(range.dims, range.where), llvm::find(formula.folds, fold) - formula.folds.begin(),
          initial, [&](ValueRange soFar) {
            Values terms = computeAll(termsOf(fold));
            if (parks)
              store(compute(parking->value), 0);
            if (parks && schedule.prefetch)
              fetchNextRows(*this, fold);
            return step(terms, soFar);
          });
  scope.isParked |= parks;
  return totals;
}

FormulaCode::Values FormulaCode::buildFold(FoldOp fold) {
  Values identities = llvm::map_to_vector(fold.getResultTypes(), [&](Type type) {
    return arith::getIdentityValue(fold.getKind(), type, builder, builder.getLoc());
  });
  return runFold(fold, identities, [&](ValueRange terms, ValueRange totals) {
    Values next;
    for (auto [term, total] : llvm::zip(terms, totals)) {
      Operation *combiner = next.emplace_back(arith::getReductionOp(fold.getKind(), builder,
                                                                    builder.getLoc(), total, term))
                                .getDefiningOp();
      auto product = term.getDefiningOp<arith::MulFOp>();
      if (auto sum = dyn_cast<arith::AddFOp>(combiner); sum && product)
        sum.setFastmath(product.getFastmath() & arith::FastMathFlags::contract);
      // Ordering the two zeros would double the cost of a maximum.
      if (auto maximum = dyn_cast<arith::MaximumFOp>(combiner))
        maximum.setFastmath(arith::FastMathFlags::nsz);
      if (auto minimum = dyn_cast<arith::MinimumFOp>(combiner))
        minimum.setFastmath(arith::FastMathFlags::nsz);
    }
    return next;
  });
}

Value FormulaCode::buildDot(DotOp dot) {
  Type type = summationType(dot.getType(), formula.pointsOf(dimsOf(dot.getOver())));
  auto asSum = [&](Value value) -> Value {
    return value.getType() == type ? value : arith::ExtFOp::create(builder, type, value);
  };
  Value zero = arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  Value sum =
      runFold(dot, zero, [&](ValueRange factors, ValueRange totals) {
        Value left = asSum(factors[0]), right = asSum(factors[1]);
        if (isa<FloatType>(type))
          return Values{arith::AddFOp::create(builder, arith::MulFOp::create(builder, left, right),
                                              totals[0])};
        Value product =
            dot.getWords()
                ? Value(krnl::WordDotOp::create(builder, type, dot.getWordsAttr(), left, right))
                : arith::MulIOp::create(builder, left, right);
        return Values{arith::AddIOp::create(builder, product, totals[0])};
      }).front();
  return type == dot.getType() ? sum : arith::TruncFOp::create(builder, dot.getType(), sum);
}

Value FormulaCode::buildCount(CountOp count) {
  Sweep sweep = plan(dimsOf(count.getOver()), count.getWhere());
  Value points = index(1);
  if (sweep.innerCondition || !sweep.innerChecks.indices.empty() ||
      !sweep.outerChecks.indices.empty())
    points = run(sweep, 0, index(0), [&](ValueRange soFar) {
               return Values{arith::AddIOp::create(builder, soFar[0], index(1))};
             }).front();
  else
    for (auto [lower, upper] : llvm::zip(sweep.lowers, sweep.uppers))
      points = builder.createOrFold<arith::MulIOp>(
          points, builder.createOrFold<arith::SubIOp>(valueOf(upper), valueOf(lower)));
  return builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), points);
}

} // namespace stairwell::kernel
