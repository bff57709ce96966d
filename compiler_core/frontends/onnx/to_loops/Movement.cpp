#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using Position = Indexer::Position;

/// Fills the result with the elements of operand 0 that `source` names.
void gatherInto(Operation *op, Lowering &lowering,
                function_ref<Position(Indexer &, Position)> source) {
  Value result = lowering.allocate(op->getResult(0));
  Indexer at(lowering);
  at.forEach(lowering.shapeOf(op->getResult(0)), [&](Position position) {
    at.store(at.load(lowering.buffer(op->getOperand(0)), source(at, position)), result, position);
  });
}

void lowerTranspose(onnx::TransposeOp op, Lowering &lowering) {
  gatherInto(op, lowering, [&](Indexer &, Position position) {
    Position source(position.size());
    for (auto [index, axis] : llvm::zip(position, onnx::permutationOf(op, position.size())))
      source[axis] = index;
    return source;
  });
}

void lowerExpand(onnx::ExpandOp op, Lowering &lowering) {
  gatherInto(op, lowering, [&](Indexer &at, Position position) {
    return at.broadcast(position, lowering.shapeOf(op.getOutput()),
                        lowering.shapeOf(op.getInput()));
  });
}

void lowerSlice(onnx::SliceOp op, Lowering &lowering) {
  gatherInto(op, lowering, [&](Indexer &at, Position position) {
    for (auto [index, axis] : llvm::zip(position, onnx::sliceOf(op, lowering.shapes)))
      index = index * at.of(axis.step) + at.of(axis.start);
    return position;
  });
}

void lowerConcat(onnx::ConcatOp op, Lowering &lowering) {
  Value result = lowering.allocate(op.getOutput());
  unsigned axis = onnx::fromFront(op.getAxis(), lowering.shapeOf(op.getOutput()).size());
  Size offset = 0;
  for (Value input : op.getInputs()) {
    ArrayRef<Size> shape = lowering.shapeOf(input);
    if (shape[axis] == 0)
      continue;
    Indexer at(lowering);
    at.forEach(shape, [&](Position position) {
      Value element = at.load(lowering.buffer(input), position);
      position[axis] = position[axis] + at.of(offset);
      at.store(element, result, position);
    });
    offset = offset + shape[axis];
  }
}

Number asInteger(Size size, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  return {builder,
          builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), lowering.sizeValue(size))};
}

/// In a nest of its own, since the one that gathers may run on several threads.
void checkIndices(Value indices, Size size, Lowering &lowering) {
  Indexer at(lowering);
  Value valid = lowering.conditionValue(1);
  valid =
      at.reduce(lowering.shapeOf(indices), valid, [&](Position position, ValueRange soFar) {
          Number index = at.read(indices, position).to(lowering.builder.getI64Type());
          Number limit = asInteger(size, lowering);
          Number inRange = (-limit <= index) & (index < limit);
          return SmallVector<Value>{(Number(lowering.builder, soFar.front()) & inRange).value()};
        }).front();
  lowering.require(valid, "an index is out of range for the size " + size.str());
}

void lowerGather(onnx::GatherOp op, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  ArrayRef<Size> data = lowering.shapeOf(op.getData());
  unsigned axis = onnx::fromFront(op.getAxis(), data.size());
  size_t indexRank = lowering.shapeOf(op.getIndices()).size();
  std::optional<ArrayRef<Size>> known = lowering.shapes.contentsOf(op.getIndices());
  if (!known)
    checkIndices(op.getIndices(), data[axis], lowering);

  gatherInto(op, lowering, [&](Indexer &at, Position position) {
    ArrayRef<AffineExpr> all = position;
    Position source(all.take_front(axis));
    if (known && known->size() == 1) {
      Size index = known->front();
      source.push_back(at.of(select(isLessEqual(0, index), index, index + data[axis])));
    } else {
      Number index = at.read(op.getIndices(), all.slice(axis, indexRank)).to(builder.getI64Type());
      Number fromFront = (index < 0).choose(index + asInteger(data[axis], lowering), index);
      source.push_back(
          at.of(arith::IndexCastOp::create(builder, builder.getIndexType(), fromFront.value())));
    }
    llvm::append_range(source, all.drop_front(axis + indexRank));
    return source;
  });
}

/// Along one axis of a Pad: `count` elements, from `from` in the data, arrive at `to` in the
/// result.
struct KeptPart {
  Size from, to, count;
};

SmallVector<KeptPart> keptParts(onnx::PadOp op, Lowering &lowering) {
  SmallVector<KeptPart> parts;
  for (auto [size, pad] :
       llvm::zip(lowering.shapeOf(op.getData()), onnx::paddingOf(op, lowering.shapes))) {
    Size from = maxOf(0 - pad.before, 0);
    parts.push_back({from, maxOf(pad.before, 0), maxOf(size - from + minOf(pad.after, 0), 0)});
  }
  return parts;
}

void padWithConstant(onnx::PadOp op, Lowering &lowering) {
  Value result = lowering.allocate(op.getOutput()), filler = op.getConstantValue();
  Type type = lowering.shapes.elementTypeOf(op.getOutput());
  Indexer at(lowering);
  at.forEach(lowering.shapeOf(op.getOutput()), [&](Position position) {
    ArrayRef<Size> ones = lowering.shapeOf(filler);
    Value value = onnx::isAbsent(filler)
                      ? at.number(0, type).to(type).value()
                      : at.loadBroadcast(filler, Position(ones.size(), at.of(Size(0))), ones);
    at.store(value, result, position);
  });
  SmallVector<KeptPart> parts = keptParts(op, lowering);
  Shape counts;
  for (const KeptPart &part : parts)
    counts.push_back(part.count);
  at.forEach(counts, [&](Position position) {
    Position from, to;
    for (auto [index, part] : llvm::zip(position, parts)) {
      from.push_back(index + at.of(part.from));
      to.push_back(index + at.of(part.to));
    }
    at.store(at.load(lowering.buffer(op.getData()), from), result, to);
  });
}

/// Brings an index that lies outside [0, count) back into it.
Value foldBack(Value index, Size count, StringRef mode, Lowering &lowering) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  Value zero = lowering.sizeValue(0);
  if (mode == "edge")
    return arith::MinSIOp::create(builder, arith::MaxSIOp::create(builder, index, zero),
                                  lowering.sizeValue(count - 1));
  Value period = lowering.sizeValue(maxOf(mode == "wrap" ? count : 2 * count - 2, 1));
  Value rest = arith::RemSIOp::create(builder, index, period);
  Value isNegative = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt, rest, zero);
  Value phase = arith::SelectOp::create(builder, isNegative,
                                        arith::AddIOp::create(builder, rest, period), rest);
  if (mode == "wrap")
    return phase;
  return arith::MinSIOp::create(builder, phase, arith::SubIOp::create(builder, period, phase));
}

void lowerPad(onnx::PadOp op, Lowering &lowering) {
  if (op.getMode() == "constant")
    return padWithConstant(op, lowering);
  gatherInto(op, lowering, [&](Indexer &at, Position position) {
    for (auto [index, part, size] :
         llvm::zip(position, keptParts(op, lowering), lowering.shapeOf(op.getOutput()))) {
      if (part.count != size)
        index =
            at.of(foldBack(at.valueOf(index - at.of(part.to)), part.count, op.getMode(), lowering));
      index = index + at.of(part.from);
    }
    return position;
  });
}

} // namespace

void addMovementLowerings(LoweringTable &table) {
  table.add(lowerConcat);
  table.add(lowerExpand);
  table.add(lowerGather);
  table.add(lowerPad);
  table.add(lowerSlice);
  table.add(lowerTranspose);
}

} // namespace stairwell
