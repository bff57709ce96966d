#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/IndexOps.h"
#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/passes/convert_onnx_to_krnl/SequentialCode.h"

#include <cmath>

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using onnx::Size;
using Numbers = SequentialCode::Numbers;

/// Counts the elements that are not zero, and then goes through them again to note where they are.
void lowerNonZero(onnx::NonZeroOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getX());
  Value x = code.flat(op.getX());
  Type i64 = lowering.builder.getI64Type();
  auto countFound = [&](function_ref<void(Number, Number)> note) {
    return code.reduce(
        code.integer(onnx::product(shape)), code.integer(0), [&](Number position, Numbers found) {
          Number value = code.load(x, position).to(onnx::arithmeticType(getElementTypeOrSelf(x)));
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

/// Makes a heap of each row's positions, with the best on top, and takes K off: n + K log n steps.
void lowerTopK(onnx::TopKOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getX());
  unsigned axis = onnx::fromFront(op.getAxis(), shape.size());
  Type type = lowering.shapes.elementTypeOf(op.getX());
  Value x = code.flat(op.getX());
  Value heap = lowering.allocateScratch(shape[axis], lowering.builder.getI64Type());
  auto output = [&](Value result) {
    return onnx::isAbsent(result) ? Value() : (lowering.allocate(result), code.flat(result));
  };
  Value values = output(op.getValues()), indices = output(op.getIndices());
  Number zero = code.integer(0), length = code.integer(shape[axis]);
  Number stride = code.integer(onnx::product(shape.drop_front(axis + 1)));
  Number count = code.integer(lowering.shapes.elementsOf(op.getK())->front());

  code.forEach(code.integer(onnx::product(shape.take_front(axis))) * stride, [&](Number row) {
    Number outer = row / stride, inner = row % stride;
    auto valueAt = [&](Number position) {
      return code.load(x, (outer * length + position) * stride + inner, type.isUnsignedInteger());
    };
    auto isLarger = [&](Number a, Number b) {
      return a.isFloat() ? (a > b) | (a.differs(a) & b.equals(b)) : a > b;
    };
    auto comesBefore = [&](Number first, Number second) {
      Number a = valueAt(first).to(onnx::arithmeticType(type)),
             b = valueAt(second).to(onnx::arithmeticType(type));
      if (op.getLargest() == 0)
        std::swap(a, b);
      return isLarger(a, b) | (isLarger(b, a).equals(0) & (first < second));
    };
    auto sink = [&](Number start, Number size) {
      code.repeatWhile(
          start, [&](Numbers at) { return at[0] * 2 + 1 < size; },
          [&](Numbers at) {
            Number left = at[0] * 2 + 1, right = (left + 1).min(size - 1);
            Number child =
                comesBefore(code.load(heap, right), code.load(heap, left)).choose(right, left);
            Number below = code.load(heap, child), above = code.load(heap, at[0]);
            Number swaps = comesBefore(below, above);
            code.store(swaps.choose(below, above), heap, at[0]);
            code.store(swaps.choose(above, below), heap, child);
            return Numbers{swaps.choose(child, size)};
          });
    };

    code.forEach(length, [&](Number position) { code.store(position, heap, position); });
    Number parents = length / length.constant(2);
    code.forEach(parents, [&](Number step) { sink(parents - step - 1, length); });
    code.forEach(count, [&](Number place) {
      Number best = code.load(heap, zero), target = (outer * count + place) * stride + inner;
      if (values)
        code.store(valueAt(best), values, target);
      if (indices)
        code.store(best, indices, target);
      Number remaining = length - place - 1;
      code.store(code.load(heap, remaining), heap, zero);
      sink(zero, remaining);
    });
  });
}

/// The area that two boxes share, over the area that they cover; NaN for two empty ones.
Number overlapOf(Number first, Number second, bool centred,
                 function_ref<Number(Number)> coordinate) {
  auto extent = [&](Number box, int axis) {
    Number a = coordinate(box * 4 + axis), b = coordinate(box * 4 + (axis + 2));
    return centred ? std::pair(a - b * 0.5, a + b * 0.5) : std::pair(a.min(b), a.max(b));
  };
  Numbers firstSides, secondSides, sharedSides;
  for (int axis : {0, 1}) {
    auto [low, high] = extent(first, axis);
    auto [otherLow, otherHigh] = extent(second, axis);
    firstSides.push_back(high - low);
    secondSides.push_back(otherHigh - otherLow);
    sharedSides.push_back((high.min(otherHigh) - low.max(otherLow)).max(low.constant(0)));
  }
  Number shared = sharedSides[0] * sharedSides[1];
  return shared / (firstSides[0] * firstSides[1] + secondSides[0] * secondSides[1] - shared);
}

/// For each class, keeps a list of candidates. Each round takes the best of them, and drops from
/// the list whatever overlaps it, so nothing is sorted and the list soon gets short.
void lowerNonMaxSuppression(onnx::NonMaxSuppressionOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getScores());
  ArrayRef<Size> stated = *lowering.shapes.elementsOf(op.getMaxOutputBoxesPerClass());
  Size most = stated.empty() ? 0 : onnx::minOf(onnx::maxOf(stated.front(), 0), shape[2]);
  Type i64 = lowering.builder.getI64Type();
  Type real = onnx::arithmeticType(lowering.shapes.elementTypeOf(op.getScores()));
  Value boxes = code.flat(op.getBoxes()), scores = code.flat(op.getScores());
  Value candidates = lowering.allocateScratch(shape[2], i64);
  // Positions in the scores, which tell batch, class and box.
  Value chosen = lowering.allocateScratch(shape[0] * shape[1] * most, i64);
  Number zero = code.integer(0), limit = code.integer(most);
  Number classes = code.integer(shape[1]), boxCount = code.integer(shape[2]);
  auto setting = [&](Value operand, double fallback) {
    return onnx::isAbsent(operand) ? zero.to(real).constant(fallback) : code.only(operand).to(real);
  };
  Number largestOverlap = setting(op.getIouThreshold(), 0),
         lowestScore = setting(op.getScoreThreshold(), -INFINITY);
  auto keepCandidates = [&](Number count, function_ref<Number(Number)> boxAt,
                            function_ref<Number(Number)> stays) {
    return code.reduce(count, zero, [&](Number index, Numbers kept) {
      Number box = boxAt(index);
      code.store(box, candidates, kept[0]);
      return Numbers{kept[0] + stays(box).to(i64)};
    })[0];
  };
  auto candidate = [&](Number index) { return code.load(candidates, index); };

  Number total =
      code.reduce(code.integer(shape[0]) * classes, zero, [&](Number group, Numbers before) {
        auto score = [&](Number box) { return code.load(scores, group * boxCount + box).to(real); };
        auto coordinate = [&](Number position) {
          return code.load(boxes, group / classes * boxCount * 4 + position).to(real);
        };
        Number eligible = keepCandidates(
            boxCount, [](Number box) { return box; },
            [&](Number box) { return score(box) > lowestScore; });
        auto goesOn = [&](Numbers state) {
          return (state[0] - before[0] < limit) & (state[1] > 0);
        };
        return Numbers{code.repeatWhile({before[0], eligible}, goesOn, [&](Numbers state) {
          Number best = code.reduce(state[1], candidate(zero), [&](Number index, Numbers leader) {
            return Numbers{
                (score(candidate(index)) > score(leader[0])).choose(candidate(index), leader[0])};
          })[0];
          code.store(group * boxCount + best, chosen, state[0]);
          return Numbers{state[0] + 1, keepCandidates(state[1], candidate, [&](Number box) {
                           Number overlaps = overlapOf(best, box, op.getCenterPointBox() != 0,
                                                       coordinate) > largestOverlap;
                           return box.differs(best) & overlaps.equals(0);
                         })};
        })[0]};
      })[0];

  lowering.allocate(op.getOutput(), code.asIndex(total));
  Value result = code.flat(op.getOutput());
  code.forEach(total, [&](Number row) {
    Number position = code.load(chosen, row), group = position / boxCount;
    code.store(group / classes, result, row * 3);
    code.store(group % classes, result, row * 3 + 1);
    code.store(position % boxCount, result, row * 3 + 2);
  });
}

} // namespace

void addSelectionLowerings(LoweringTable &table) {
  table.add(lowerNonMaxSuppression);
  table.add(lowerNonZero);
  table.add(lowerTopK);
}

} // namespace stairwell
