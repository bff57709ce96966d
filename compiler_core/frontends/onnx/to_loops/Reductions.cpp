#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using Position = Indexer::Position;

/// A result's running totals: in its own buffer, or in scratch where they need a wider type.
class Totals {
public:
  Totals(Value result, Type type, Lowering &lowering, Indexer &at)
      : result(result), type(type), lowering(lowering), at(at), buffer(lowering.allocate(result)) {
    if (type != lowering.shapes.elementTypeOf(result))
      buffer = lowering.allocateScratch(lowering.shapeOf(result), type);
  }

  Number get(ArrayRef<AffineExpr> position) {
    return {lowering.builder, at.load(buffer, position), type.isUnsignedInteger()};
  }
  void set(Number total, ArrayRef<AffineExpr> position) {
    at.store(total.value(), buffer, position);
  }

  /// Leaves the totals in the result, after `last` if there is one.
  void finish(function_ref<Number(Number)> last = {}) {
    if (!last && buffer == lowering.buffer(result))
      return;
    at.forEach(lowering.shapeOf(result), [&](Position position) {
      at.write(last ? last(get(position)) : get(position), result, position);
    });
  }

private:
  Value result;
  Type type;
  Lowering &lowering;
  Indexer &at;
  Value buffer;
};

Number identityOf(Operation *op, Type type, Indexer &at) {
  if (isa<onnx::ReduceMaxOp, onnx::ReduceMinOp>(op))
    return at.extreme(isa<onnx::ReduceMinOp>(op), type);
  return at.number(isa<onnx::ReduceProdOp>(op), type);
}

Number accumulate(Operation *op, Number total, Number element) {
  if (isa<onnx::ReduceMaxOp, onnx::ReduceMinOp>(op))
    return isa<onnx::ReduceMaxOp>(op) ? total.max(element) : total.min(element);
  return isa<onnx::ReduceProdOp>(op) ? total * element : total + element;
}

void lowerReduction(Operation *op, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  Value data = op->getOperand(0), result = op->getResult(0);
  ArrayRef<Size> shape = lowering.shapeOf(data), resultShape = lowering.shapeOf(result);
  SmallVector<bool> reduced = onnx::reducedAxes(op, lowering.shapes);
  bool isMean = isa<onnx::ReduceMeanOp>(op);
  Size count = 1;
  for (auto [size, isReduced] : llvm::zip(shape, reduced))
    count = isReduced ? count * size : count;
  Type type = arithmeticType(lowering.shapes.elementTypeOf(data));
  if (isMean || isa<onnx::ReduceSumOp>(op))
    type = summationType(type, count.extent());
  if (auto integer = dyn_cast<IntegerType>(type); integer && isMean)
    type = IntegerType::get(op->getContext(), 64, integer.getSignedness());

  Indexer at(lowering);
  Totals totals(result, type, lowering, at);
  at.forEach(resultShape,
             [&](Position position) { totals.set(identityOf(op, type, at), position); });
  at.forEach(shape, [&](Position position) {
    Position target;
    for (auto [index, isReduced] : llvm::zip(position, reduced))
      if (!isReduced || resultShape.size() == shape.size())
        target.push_back(isReduced ? at.of(Size(0)) : index);
    Number element = at.read(data, position).to(type);
    totals.set(accumulate(op, totals.get(target), element), target);
  });
  if (!isMean)
    return totals.finish();
  totals.finish([&](Number sum) {
    Value divisor =
        builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), lowering.sizeValue(count));
    return sum / Number(builder, divisor).to(type);
  });
}

/// One nest over the other axes, whose body gets a function from an index along `axis` to a
/// position.
void forEachLine(ArrayRef<Size> shape, unsigned axis, Indexer &at,
                 function_ref<void(Position others, function_ref<Position(AffineExpr)>)> body) {
  Shape otherSizes(shape);
  otherSizes.erase(otherSizes.begin() + axis);
  at.forEach(otherSizes, [&](Position others) {
    body(others, [&](AffineExpr index) {
      Position position = others;
      position.insert(position.begin() + axis, index);
      return position;
    });
  });
}

/// NaN counts as the extreme, as it does for ReduceMax and ReduceMin.
template <typename Op>
void lowerPosition(Op op, Lowering &lowering) {
  constexpr bool seeksLargest = std::is_same_v<Op, onnx::ArgMaxOp>;
  ImplicitLocOpBuilder &builder = lowering.builder;
  ArrayRef<Size> shape = lowering.shapeOf(op.getData());
  unsigned axis = onnx::fromFront(op.getAxis(), shape.size());
  Type type = lowering.shapes.elementTypeOf(op.getData());
  Value result = lowering.allocate(op.getOutput());
  Indexer at(lowering);
  forEachLine(shape, axis, at, [&](Position others, function_ref<Position(AffineExpr)> along) {
    SmallVector<Value> found{at.extreme(!seeksLargest, type).value(),
                             at.number(0, builder.getI64Type()).value()};
    found = at.reduce(shape[axis], found, [&](Position index, ValueRange soFar) {
      Number element = at.read(op.getData(), along(index.front())),
             best(builder, soFar[0], element.isUnsigned());
      auto beats = [&](Number a, Number b) {
        Number ordered = seeksLargest ? a > b : a < b;
        return a.isFloat() ? ordered | (a.differs(a) & b.equals(b)) : ordered;
      };
      Number wins = op.getSelectLastIndex() ? beats(best, element).equals(0) : beats(element, best);
      Number here(builder, arith::IndexCastOp::create(builder, builder.getI64Type(),
                                                      at.valueOf(index.front())));
      return SmallVector<Value>{wins.choose(element, best).value(),
                                wins.choose(here, {builder, soFar[1]}).value()};
    });
    at.store(found[1], result, op.getKeepdims() ? along(at.of(Size(0))) : others);
  });
}

void lowerSoftmax(onnx::SoftmaxOp op, Lowering &lowering) {
  Value input = op.getInput(), result = op.getOutput();
  ArrayRef<Size> shape = lowering.shapeOf(input);
  unsigned axis = onnx::fromFront(op.getAxis(), shape.size());
  Type type = arithmeticType(lowering.shapes.elementTypeOf(input));
  // A 16-bit result would round the exponentials, so they are computed again instead.
  bool keepsExponentials = type == lowering.shapes.elementTypeOf(input);
  Type sumType = summationType(type, shape[axis].extent());
  Value largest = lowering.allocateScratch({}, type), sum = lowering.allocateScratch({}, sumType);
  lowering.allocate(result);
  Indexer at(lowering);
  auto get = [&](Value cell) { return Number(lowering.builder, at.load(cell, {})); };
  forEachLine(shape, axis, at, [&](Position, function_ref<Position(AffineExpr)> along) {
    auto sweep = [&](function_ref<void(Position)> body) {
      at.forEach(shape[axis], [&](Position index) { body(along(index.front())); });
    };
    at.store(at.number(0, sumType).value(), sum, {});
    at.store(at.extreme(/*highest=*/false, type).value(), largest, {});
    sweep([&](Position position) {
      Number soFar = get(largest);
      at.store(soFar.max(at.read(input, position)).value(), largest, {});
    });
    Number shift = get(largest);
    auto exponential = [&](const Position &position) {
      return (at.read(input, position) - shift).apply<math::ExpOp>();
    };
    sweep([&](Position position) {
      Number soFar = get(sum), term = exponential(position);
      at.store((soFar + term.to(sumType)).value(), sum, {});
      if (keepsExponentials)
        at.write(term, result, position);
    });
    Number total = get(sum).to(type);
    sweep([&](Position position) {
      at.write((keepsExponentials ? at.read(result, position) : exponential(position)) / total,
               result, position);
    });
  });
}

void lowerMatMul(onnx::MatMulOp op, Lowering &lowering) {
  ArrayRef<Size> a = lowering.shapeOf(op.getA()), b = lowering.shapeOf(op.getB()),
                 shape = lowering.shapeOf(op.getOutput());
  bool hasRows = a.size() > 1, hasColumns = b.size() > 1;
  ArrayRef<Size> batch = shape.drop_back(hasRows + hasColumns);
  Type type = summationType(lowering.shapes.elementTypeOf(op.getOutput()), a.back().extent());
  Indexer at(lowering);
  Totals totals(op.getOutput(), type, lowering, at);
  at.forEach(shape, [&](Position position) {
    ArrayRef<AffineExpr> matrix = ArrayRef(position).take_front(batch.size());
    Position inA = at.broadcast(matrix, batch, a.drop_back(1 + hasRows));
    Position inB = at.broadcast(matrix, batch, b.drop_back(1 + hasColumns));
    totals.set(at.number(0, type), position);
    at.forEach(a.back(), [&](Position inner) {
      if (hasRows)
        inA.push_back(position[batch.size()]);
      inA.push_back(inner.front());
      inB.push_back(inner.front());
      if (hasColumns)
        inB.push_back(position.back());
      Number left = at.read(op.getA(), inA), right = at.read(op.getB(), inB),
             total = totals.get(position);
      totals.set(total + (left * right).to(type), position);
    });
  });
  totals.finish();
}

} // namespace

void addReductionLowerings(LoweringTable &table) {
  for (onnx::OpName name : std::to_array<onnx::OpName>(
           {"ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum"}))
    table.add(name.withDialect(), lowerReduction);
  table.add(lowerPosition<onnx::ArgMaxOp>);
  table.add(lowerPosition<onnx::ArgMinOp>);
  table.add(lowerSoftmax);
  table.add(lowerMatMul);
}

} // namespace stairwell
