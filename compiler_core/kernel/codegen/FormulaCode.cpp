#include "compiler_core/kernel/codegen/FormulaCode.h"

#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell::kernel {

FormulaCode::FormulaCode(const Formula &formula, const Schedule &schedule, Buffers &buffers,
                         ImplicitLocOpBuilder &builder, std::optional<Band> band)
    : formula(formula), schedule(schedule), buffers(buffers), builder(builder),
      parking(schedule.park ? Parking::find(formula) : std::nullopt) {
  scope.point.resize(formula.extents.size() + schedule.loops.size());
  for (Value symbol : formula.symbols.values())
    symbols.push_back(buffers.scalarOf(symbol));
  for (OpFoldResult extent : formula.extents)
    extents.push_back(lowered(extent));
  for (const Dims &loop : schedule.loops) {
    auto factors = llvm::map_to_vector(loop, [&](unsigned dim) { return extents[dim]; });
    Value &start = starts.emplace_back();
    if (band && loop.front() == band->dim) {
      factors.front() = band->first;
      start = valueOf(multiply(factors));
      factors.front() = band->count;
    }
    trips.push_back(multiply(factors));
  }
  for (OpResult result : formula.op.getResults()) {
    const Place &place = formula.resultPlace(result.getResultNumber());
    elements[&place] = locate(place, buffers.allocate(result), buffers.shiftsOf(result));
  }
  for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
    elements[&formula.placeOf(read)] =
        locate(formula.placeOf(read), buffers.bufferOf(read.getTensor()),
               buffers.shiftsOf(read.getTensor()));
  for (GatherOp gather : formula.op.getBody().getOps<GatherOp>())
    scope.values[gather.getTensor()] = buffers.bufferOf(gather.getTensor());
}

OpFoldResult FormulaCode::lowered(OpFoldResult number) {
  auto value = dyn_cast<Value>(number);
  return value && !getConstantIntValue(value) ? getAsOpFoldResult(buffers.scalarOf(value))
                                              : builder.getIndexAttr(*getConstantIntValue(number));
}

Value FormulaCode::valueOf(OpFoldResult number) {
  return isa<Value>(number) ? cast<Value>(number) : index(*getConstantIntValue(number));
}

/// Equal products are one value, by which later passes tell that two views have one shape.
OpFoldResult FormulaCode::multiply(ArrayRef<OpFoldResult> factors) {
  int64_t known = 1;
  Value product;
  auto include = [&](Value factor) {
    Value &made = products[{product, factor}];
    if (!made)
      made = product ? builder.createOrFold<arith::MulIOp>(product, factor) : factor;
    product = made;
  };
  for (OpFoldResult factor : factors) {
    if (std::optional<int64_t> constant = getConstantIntValue(factor))
      known *= *constant;
    else
      include(cast<Value>(factor));
  }
  if (product && known != 1)
    include(index(known));
  return product ? getAsOpFoldResult(product) : builder.getIndexAttr(known);
}

AffineExpr FormulaCode::symbolFor(OpFoldResult number) {
  if (std::optional<int64_t> constant = getConstantIntValue(number))
    return builder.getAffineConstantExpr(*constant);
  symbols.push_back(cast<Value>(number));
  return builder.getAffineSymbolExpr(symbols.size() - 1);
}

FormulaCode::Element FormulaCode::locate(const Place &place, Value buffer,
                                         ArrayRef<OpFoldResult> shifts) {
  Indices shifted = place.indices;
  auto isShifted = [&](unsigned axis) { return axis < shifts.size() && shifts[axis]; };
  for (auto [axis, index] : llvm::enumerate(shifted))
    if (isShifted(axis))
      index = index + symbolFor(shifts[axis]);
  // By its first axis, each run of axes that one loop goes through: its last axis, and the loop.
  llvm::SmallDenseMap<unsigned, std::pair<unsigned, unsigned>> runs;
  for (auto [loop, dims] : llvm::enumerate(schedule.loops))
    if (auto axes = dims.size() > 1 ? contiguousAxes(place, dims, formula) : std::nullopt)
      runs[axes->first] = {axes->second, loop};
  if (runs.empty())
    return {buffer, shifted};

  Indices indices;
  Extents sizes;
  Extents own =
      llvm::map_to_vector<4>(place.sizes, [&](OpFoldResult size) { return lowered(size); });
  for (unsigned axis = 0; axis < own.size(); ++axis) {
    if (isShifted(axis))
      own[axis] = builder.getIndexAttr(cast<MemRefType>(buffer.getType()).getDimSize(axis));
    auto run = runs.find(axis);
    if (run == runs.end()) {
      indices.push_back(shifted[axis]);
      sizes.push_back(own[axis]);
      continue;
    }
    auto [last, loop] = run->second;
    indices.push_back(builder.getAffineDimExpr(extents.size() + loop));
    Extents factors(own.begin() + axis, own.begin() + last + 1);
    sizes.push_back(multiply(factors));
    if (isShifted(axis)) {
      factors.front() = shifts[axis];
      indices.back() = indices.back() + symbolFor(multiply(factors));
    }
    axis = last;
  }
  Type element = getElementTypeOrSelf(buffer);
  while (auto view = buffer.getDefiningOp<krnl::ViewOp>())
    buffer = view.getSource();
  auto [shape, dynamic] = decomposeMixedValues(sizes);
  return {krnl::ViewOp::create(builder, MemRefType::get(shape, element), buffer, dynamic), indices};
}

FormulaCode::Operand FormulaCode::operandOf(Value tensor) {
  Operand operand{buffers.bufferOf(tensor), buffers.shiftsOf(tensor), {}};
  for (auto [axis, size] : llvm::enumerate(cast<ShapedType>(tensor.getType()).getShape()))
    operand.sizes.push_back(ShapedType::isStatic(size)
                                ? OpFoldResult(builder.getIndexAttr(size))
                                : builder.createOrFold<memref::DimOp>(operand.buffer, index(axis)));
  return operand;
}

Value FormulaCode::load(const Operand &operand, SmallVector<Value> indices) {
  for (auto [own, shift] : llvm::zip(indices, operand.shifts))
    if (shift)
      own = builder.createOrFold<arith::AddIOp>(own, valueOf(shift));
  return memref::LoadOp::create(builder, operand.buffer, indices);
}

Value FormulaCode::counterAt(unsigned loop, Value trip) {
  return starts[loop] ? arith::AddIOp::create(builder, trip, starts[loop]) : trip;
}

void FormulaCode::setCounter(unsigned loop, Value counter) {
  scope.point[extents.size() + loop] = counter;
  for (unsigned dim : schedule.loops[loop])
    scope.point[dim] = schedule.loops[loop].size() == 1 ? counter : nullptr;
}

Value FormulaCode::dimension(unsigned dim) {
  if (scope.point[dim])
    return scope.point[dim];
  const Dims *loop =
      llvm::find_if(schedule.loops, [&](const Dims &own) { return llvm::is_contained(own, dim); });
  Value rest = scope.point[extents.size() + (loop - schedule.loops.begin())];
  for (unsigned later : llvm::make_range(llvm::find(*loop, dim) + 1, loop->end()))
    rest = builder.createOrFold<arith::DivUIOp>(rest, valueOf(extents[later]));
  return scope.point[dim] = dim == loop->front()
                                ? rest
                                : builder.createOrFold<arith::RemUIOp>(rest, valueOf(extents[dim]));
}

Value FormulaCode::expand(AffineExpr expression) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return index(constant.getValue());
  expression.walk([&](AffineExpr part) {
    if (std::optional<unsigned> dim = plainDim(part))
      dimension(*dim);
  });
  return affine::expandAffineExpr(builder, builder.getLoc(), expression, scope.point, symbols);
}

SmallVector<Value> FormulaCode::indicesOf(const Element &element) {
  return llvm::map_to_vector(element.indices, [&](AffineExpr own) { return expand(own); });
}

void FormulaCode::store(Value value, unsigned result) {
  const Element &element = elementOf(formula.resultPlace(result));
  memref::StoreOp::create(builder, value, element.buffer, indicesOf(element));
}

FormulaCode::Values FormulaCode::computeAll(ValueRange wanted) {
  auto isMissing = [&](Value value) {
    return isa<OpResult>(value) && value.getParentBlock() == &formula.op.getBody() &&
           !scope.values.contains(value);
  };
  SetVector<Operation *> found;
  auto add = [&](ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isMissing))
      found.insert(value.getDefiningOp());
  };
  add(wanted);
  for (size_t next = 0; next < found.size(); ++next) {
    Operation *op = found[next];
    if (auto guard = dyn_cast<GuardOp>(op))
      add(guard.getCondition());
    else if (!Range::of(op) && !isa<Indexed>(op) &&
             !(scope.isParked && op == parking->value.getDefiningOp()))
      add(op->getOperands());
  }
  SmallVector<Operation *> ordered = found.takeVector();
  llvm::sort(ordered, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  Location outside = builder.getLoc();
  for (Operation *op : ordered) {
    // A fold may have hoisted it meanwhile.
    if (scope.values.contains(op->getResult(0)))
      continue;
    builder.setLoc(op->getLoc());
    build(op);
  }
  builder.setLoc(outside);

  return llvm::map_to_vector(wanted, [&](Value value) {
    if (value.getParentBlock() != &formula.op.getBody())
      return buffers.scalarOf(value);
    return isa<OpResult>(value) ? scope.values.at(value) : dimension(dimsOf(value).front());
  });
}

Value FormulaCode::compute(Value value) { return computeAll(value).front(); }

void FormulaCode::build(Operation *op) {
  auto load = [&](const Place &place) -> Value {
    return memref::LoadOp::create(builder, elementOf(place).buffer, indicesOf(elementOf(place)));
  };
  Values results;
  if (scope.isParked && op == parking->value.getDefiningOp()) {
    results = {load(formula.resultPlace())};
  } else if (isa<ReadOp>(op)) {
    results = {load(formula.placeOf(op))};
  } else if (auto gather = dyn_cast<GatherOp>(op)) {
    results = {memref::LoadOp::create(builder, scope.values.at(gather.getTensor()),
                                      computeAll(gather.getIndices()))};
  } else if (isa<InsideOp>(op)) {
    results = {isInside(formula.placeOf(op))};
  } else if (auto guard = dyn_cast<GuardOp>(op)) {
    results = either(
        compute(guard.getCondition()), [&] { return computeAll(guard.getValue()); },
        [&] { return computeAll(guard.getOtherwise()); });
  } else if (auto fold = dyn_cast<FoldOp>(op)) {
    results = buildFold(fold);
  } else if (auto dot = dyn_cast<DotOp>(op)) {
    results = {buildDot(dot)};
  } else if (auto count = dyn_cast<CountOp>(op)) {
    results = {buildCount(count)};
  } else {
    IRMapping operands;
    for (Value operand : op->getOperands())
      operands.map(operand,
                   scope.values.contains(operand) ? scope.values.at(operand) : compute(operand));
    results = builder.clone(*op, operands)->getResults();
  }
  for (auto [result, value] : llvm::zip(op->getResults(), results))
    scope.values[result] = value;
}

/// As an unsigned number, a negative index is too large.
Value FormulaCode::isInside(const Place &place) {
  Value all;
  for (auto [own, size] : llvm::zip(place.indices, place.sizes)) {
    Value at = expand(own);
    Value fits =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, at, valueOf(lowered(size)));
    all = all ? arith::AndIOp::create(builder, all, fits) : fits;
  }
  return all ? all : arith::ConstantIntOp::create(builder, 1, 1);
}

FormulaCode::Values FormulaCode::either(Value condition, function_ref<Values()> taken,
                                        function_ref<Values()> otherwise) {
  auto yielding = [&](function_ref<Values()> arm) {
    return [this, arm](OpBuilder &, Location) {
      llvm::SaveAndRestore inner(scope);
      scf::YieldOp::create(builder, arm());
    };
  };
  return scf::IfOp::create(builder, condition, yielding(taken), yielding(otherwise)).getResults();
}

void FormulaCode::storeResults(Operation *anchor, Value given) {
  llvm::SaveAndRestore inner(scope);
  if (anchor)
    scope.values[anchor->getResult(0)] = given;
  for (auto [result, yielded] : llvm::enumerate(formula.op.getYielded())) {
    Dims dims = formula.innerDimsOf(result);
    hoist(yielded, dims);
    run(plan(dims), formula.folds.size(), {}, [&, result = result, yielded = yielded](ValueRange) {
      store(compute(yielded), result);
      return Values();
    });
  }
}

void FormulaCode::emitLoops() {
  Sweep outer = plan(formula.outer);
  krnl::IterateOp nest =
      krnl::LoopNest(builder, builder.getLoc(), outer.uppers).build([&](ValueRange at) {
        for (auto [loop, trip] : llvm::zip(outer.loops, at))
          setCounter(loop, counterAt(loop, trip));
        storeResults();
      });
  bool hasVectors = schedule.vector && *schedule.vector < outer.loops.size();
  krnl::Schedule::give(nest, schedule.parallel, schedule.chunk,
                       hasVectors ? schedule.vector : std::nullopt,
                       hasVectors ? schedule.lanes.front() : 0);
}

} // namespace stairwell::kernel
