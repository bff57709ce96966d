#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/IndexOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_loops/Ranking.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using Numbers = SequentialCode::Numbers;

/// Counts the elements that are not zero, and then goes through them again to note where they are.
void lowerNonZero(onnx::NonZeroOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getX());
  Value x = code.flat(op.getX());
  Type i64 = lowering.builder.getI64Type();
  auto countFound = [&](function_ref<void(Number, Number)> note) {
    return code.reduce(
        code.integer(product(shape)), code.integer(0), [&](Number position, Numbers found) {
          Number value = code.load(x, position).to(arithmeticType(getElementTypeOrSelf(x)));
          Number isFound = value.differs(value.constant(0));
          if (note)
            code.when(isFound, [&] { note(position, found[0]); });
          return Numbers{found[0] + isFound.to(i64)};
        })[0];
  };
  Number total = countFound({});
  lowering.allocate(op.getOutput(), code.asIndex(total));
  Value result = code.flat(op.getOutput());
  countFound([&](Number position, Number column) {
    for (int64_t axis = std::ssize(shape) - 1; axis >= 0; --axis) {
      code.store(position % code.integer(shape[axis]), result, code.integer(axis) * total + column);
      position = position / code.integer(shape[axis]);
    }
  });
}

/// Up to this K, each value that gets among the best is put in its place at once.
constexpr int64_t largestKeptSorted = 32;
/// Room beyond 2K, so that a sort has enough entries to repay its tables.
constexpr int64_t spareEntries = 256;

/// Goes through each row once, and collects the values that beat the Kth best so far. Whenever the
/// room for them is full, they are sorted and cut back to K. The time is linear for any K and any
/// order of the values.
void lowerTopK(onnx::TopKOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getX());
  unsigned axis = onnx::fromFront(op.getAxis(), shape.size());
  Type type = lowering.shapes.elementTypeOf(op.getX());
  bool largest = op.getLargest() != 0;
  Size k = lowering.shapes.elementsOf(op.getK())->front();
  Size entries =
      minOf(select(isLessEqual(k, largestKeptSorted), k + 1, k * 2 + spareEntries), shape[axis]);
  RowWorkers workers(lowering, shape, axis, shape[axis] + k * Ranking::stepsForEntry);
  Ranking ranking(lowering, workers, entries, type, largest);

  Value x = code.flat(op.getX());
  auto output = [&](Value result) {
    return onnx::isAbsent(result) ? Value() : (lowering.allocate(result), code.flat(result));
  };
  Value values = output(op.getValues()), indices = output(op.getIndices());
  Number zero = code.integer(0), length = code.integer(shape[axis]);
  Number stride = code.integer(product(shape.drop_front(axis + 1)));
  Number count = code.integer(k), room = code.integer(entries);

  workers.forEachRow([&](Number row) {
    Number outer = row / stride, inner = row % stride;
    auto elementAt = [&](Number position) {
      return code.load(x, (outer * length + position) * stride + inner, type.isUnsignedInteger());
    };
    auto valueAt = [&](Number position) { return elementAt(position).to(arithmeticType(type)); };
    // From the next position and the number of entries, to those at which the room is full.
    auto collect = [&](Numbers start) {
      Number hasBar = start[1] > 0;
      Number bar =
          valueAt(code.valueIf(hasBar, zero, [&] { return ranking.positionAt(count - 1); }));
      Number barKey = ranking.keyOf(bar), lastSkipped = hasBar.choose(length - 1, zero);
      // Most values end at this comparison, which is cheaper than making a key.
      auto loses = [&](Numbers at) {
        return (at[0] < lastSkipped) & (largest ? valueAt(at[0]) <= bar : valueAt(at[0]) >= bar);
      };
      return code.repeatWhile(
          start, [&](Numbers state) { return (state[0] < length) & (state[1] < room); },
          [&](Numbers state) {
            Number position =
                code.repeatWhile(state[0], loses, [](Numbers at) { return Numbers{at[0] + 1}; })[0];
            Number key = ranking.keyOf(valueAt(position));
            ranking.put(state[1], key, position);
            Number stays = hasBar.equals(0) | (key < barKey);
            return Numbers{position + 1, stays.choose(state[1] + 1, state[1])};
          });
    };
    code.repeatWhile(
        {zero, zero}, [&](Numbers state) { return (state[0] < length) & (count > 0); },
        [&](Numbers state) {
          Numbers full = collect(state);
          ranking.sort(full[1], state[1]);
          return Numbers{full[0], count};
        });
    code.forEach(count, [&](Number place) {
      Number best = ranking.positionAt(place), target = (outer * count + place) * stride + inner;
      if (values)
        code.store(elementAt(best), values, target);
      if (indices)
        code.store(best, indices, target);
    });
  });
}

} // namespace

void addSelectionLowerings(LoweringTable &table) {
  table.add(lowerNonZero);
  table.add(lowerTopK);
}

} // namespace stairwell
