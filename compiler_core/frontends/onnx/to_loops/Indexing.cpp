#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/IndexOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/Window.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"
#include "compiler_core/frontends/onnx/to_loops/SequentialCode.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using Position = Indexer::Position;

/// For a gather or scatter: where in the data (operand 0) each position of the result or of the
/// updates lies, by the indices (operand 1). Constructing it checks all indices.
class Addressing {
public:
  /// One index replaces the position along `axis`.
  static Addressing byElements(Operation *op, int64_t axis, Lowering &lowering) {
    return {op, onnx::fromFront(axis, lowering.shapeOf(op->getOperand(0)).size()), false, lowering};
  }
  /// The last axis of the indices is a tuple, for the data's axes after the batch.
  static Addressing byTuples(Operation *op, unsigned batchAxes, Lowering &lowering) {
    return {op, batchAxes, true, lowering};
  }

  Position locate(ArrayRef<AffineExpr> position, Indexer &at) const {
    Position place(position.take_front(firstAxis));
    for (auto [part, limit] : llvm::enumerate(limits)) {
      Number index = read(position.take_front(outer.size()), part, at);
      place.push_back(at.of(code.asIndex((index < 0).choose(index + code.integer(limit), index))));
    }
    llvm::append_range(place, position.drop_front(tuples ? outer.size() : firstAxis + 1));
    return place;
  }

private:
  Addressing(Operation *op, unsigned firstAxis, bool tuples, Lowering &lowering)
      : code(lowering), indices(op->getOperand(1)), firstAxis(firstAxis), tuples(tuples),
        outer(lowering.shapeOf(indices).drop_back(tuples ? 1 : 0)),
        limits(lowering.shapeOf(op->getOperand(0))
                   .slice(firstAxis, tuples ? lowering.shapeOf(indices).back().extent() : 1)) {
    Indexer at(lowering);
    Value valid =
        at.reduce(outer, lowering.conditionValue(1),
                  [&](const Position &position, ValueRange soFar) {
                    Number all(lowering.builder, soFar.front());
                    for (auto [part, limit] : llvm::enumerate(limits)) {
                      Number index = read(position, part, at);
                      all = all & (-code.integer(limit) <= index) & (index < code.integer(limit));
                    }
                    return SmallVector<Value>{all.value()};
                  })
            .front();
    lowering.require(valid, "an index is out of range for the sizes " + toString(limits));
  }

  Number read(ArrayRef<AffineExpr> position, int64_t part, Indexer &at) const {
    Position place(position);
    if (tuples)
      place.push_back(at.of(Size(part)));
    return at.read(indices, place).to(IntegerType::get(indices.getContext(), 64));
  }

  mutable SequentialCode code;
  Value indices;
  unsigned firstAxis;
  bool tuples;
  ArrayRef<Size> outer, limits;
};

void gather(Operation *op, const Addressing &addressing, Lowering &lowering) {
  Value result = lowering.allocate(op->getResult(0));
  Indexer at(lowering);
  at.forEach(lowering.shapeOf(op->getResult(0)), [&](const Position &position) {
    at.store(at.load(lowering.buffer(op->getOperand(0)), addressing.locate(position, at)), result,
             position);
  });
}

Number combine(StringRef reduction, Number a, Number b) {
  bool bools = a.width() == 1;
  if (reduction == "add" || reduction == "max")
    return bools ? a | b : reduction == "add" ? a + b : a.max(b);
  return bools ? a & b : reduction == "mul" ? a * b : a.min(b);
}

template <typename Op>
void scatter(Op op, const Addressing &addressing, Lowering &lowering) {
  lowering.copy(op.getData(), lowering.allocate(op.getOutput()));
  Indexer at(lowering);
  at.forEach(lowering.shapeOf(op.getUpdates()), [&](const Position &position) {
    Position place = addressing.locate(position, at);
    Number value = at.read(op.getUpdates(), position);
    if (op.getReduction() != "none")
      value = combine(op.getReduction(), at.read(op.getOutput(), place), value);
    at.write(value, op.getOutput(), place);
  });
}

void lowerGatherElements(onnx::GatherElementsOp op, Lowering &lowering) {
  gather(op, Addressing::byElements(op, op.getAxis(), lowering), lowering);
}

void lowerGatherND(onnx::GatherNDOp op, Lowering &lowering) {
  gather(op, Addressing::byTuples(op, op.getBatchDims(), lowering), lowering);
}

void lowerScatterElements(onnx::ScatterElementsOp op, Lowering &lowering) {
  scatter(op, Addressing::byElements(op, op.getAxis(), lowering), lowering);
}

void lowerScatterND(onnx::ScatterNDOp op, Lowering &lowering) {
  scatter(op, Addressing::byTuples(op, 0, lowering), lowering);
}

/// Adds each cell of each block to its pixel, unless that is in the padding.
void lowerCol2Im(onnx::Col2ImOp op, Lowering &lowering) {
  Value result = op.getOutput();
  ArrayRef<Size> shape = lowering.shapeOf(result),
                 kernel = *lowering.shapes.elementsOf(op.getBlockShape());
  SmallVector<onnx::WindowAxis> window = *onnx::resolveWindow(op, shape.drop_front(2), kernel);
  Shape loops(shape.take_front(2));
  llvm::append_range(loops, kernel);
  for (const onnx::WindowAxis &axis : window)
    loops.push_back(axis.output);
  Value columns = lowering.view(lowering.buffer(op.getInput()), loops);
  lowering.allocate(result);

  Type type = lowering.shapes.elementTypeOf(result);
  SequentialCode code(lowering);
  Indexer at(lowering);
  at.forEach(shape,
             [&](const Position &position) { at.write(at.number(0, type), result, position); });
  at.forEach(loops, [&](const Position &position) {
    Position pixel{position[0], position[1]};
    std::optional<Number> inside;
    for (auto [index, axis] : llvm::enumerate(window)) {
      pixel.push_back(position[2 + window.size() + index] * axis.stride +
                      position[2 + index] * axis.dilation - at.of(axis.padBegin));
      if (axis.padBegin == 0 && axis.padEnd == 0)
        continue;
      Number place = code.fromIndex(at.valueOf(pixel.back()));
      Number fits = (place > -1) & (place < code.integer(axis.input));
      inside = inside ? *inside & fits : fits;
    }
    auto add = [&] {
      Number cell = Number(lowering.builder, at.load(columns, position), type.isUnsignedInteger())
                        .to(arithmeticType(type));
      at.write(at.read(result, pixel) + cell, result, pixel);
    };
    inside ? code.when(*inside, add) : add();
  });
}

template <typename Op>
void lowerCumulative(Op op, Lowering &lowering) {
  constexpr bool multiplies = std::is_same_v<Op, onnx::CumProdOp>;
  Shape others(lowering.shapeOf(op.getX()));
  unsigned axis = onnx::fromFront(lowering.shapes.integersOf(op.getAxis())->front(), others.size());
  Size length = others[axis];
  others.erase(others.begin() + axis);
  Type type = lowering.shapes.elementTypeOf(op.getX());
  type = multiplies ? arithmeticType(type) : summationType(type, length.extent());
  lowering.allocate(op.getOutput());
  Indexer at(lowering);
  at.forEach(others, [&](const Position &outer) {
    at.reduce(length, at.number(multiplies ? 1 : 0, type).value(),
              [&](const Position &step, ValueRange carried) {
                Position position = outer;
                position.insert(position.begin() + axis,
                                op.getReverse() ? at.of(length) - 1 - step[0] : step[0]);
                Number before(lowering.builder, carried.front(), type.isUnsignedInteger());
                Number element = at.read(op.getX(), position).to(type);
                Number after = multiplies ? before * element : before + element;
                at.write(op.getExclusive() ? before : after, op.getOutput(), position);
                return SmallVector<Value>{after.value()};
              });
  });
}

} // namespace

void addIndexingLowerings(LoweringTable &table) {

  table.add(lowerCol2Im);
  table.add(lowerCumulative<onnx::CumProdOp>);
  table.add(lowerCumulative<onnx::CumSumOp>);
  table.add(lowerGatherElements);
  table.add(lowerGatherND);
  table.add(lowerScatterElements);
  table.add(lowerScatterND);
}

} // namespace stairwell
