#include "compiler_core/frontends/onnx/ir/IndexOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_loops/Ranking.h"

#include <cmath>

using namespace mlir;

namespace stairwell {
namespace {

using onnx::Number;
using Numbers = SequentialCode::Numbers;

/// A box is the low and the high end on one axis, the same on the other, and then its area.
constexpr int boxNumbers = 5;

Numbers boxOf(bool centred, function_ref<Number(int)> coordinate) {
  Numbers box;
  for (int axis : {0, 1}) {
    Number a = coordinate(axis), b = coordinate(axis + 2);
    box.append({centred ? a - b * 0.5 : a.min(b), centred ? a + b * 0.5 : a.max(b)});
  }
  box.push_back((box[1] - box[0]) * (box[3] - box[2]));
  return box;
}

/// The area that two boxes share, over the area that they cover; NaN for two empty ones. A NaN
/// coordinate arrives through the area, so the ends can be compared in the cheap way.
Number overlapOf(ArrayRef<Number> a, ArrayRef<Number> b) {
  auto larger = [](Number x, Number y) { return (x > y).choose(x, y); };
  auto side = [&](int low, int high) {
    Number end = (a[high] < b[high]).choose(a[high], b[high]);
    return larger(end - larger(a[low], b[low]), end.constant(0));
  };
  Number first = side(0, 1), shared = first * side(2, 3);
  return shared / (a.back() + b.back() - shared);
}

/// Sorts each class's boxes by score, and tries them in turn against those that it has kept, until
/// it has enough.
void lowerNonMaxSuppression(onnx::NonMaxSuppressionOp op, Lowering &lowering) {
  SequentialCode code(lowering);
  ArrayRef<Size> shape = lowering.shapeOf(op.getScores());
  ArrayRef<Size> stated = *lowering.shapes.elementsOf(op.getMaxOutputBoxesPerClass());
  Size most = stated.empty() ? 0 : minOf(maxOf(stated.front(), 0), shape[2]);
  Type i64 = lowering.builder.getI64Type();
  Type real = arithmeticType(lowering.shapes.elementTypeOf(op.getScores()));
  Value boxes = code.flat(op.getBoxes()), scores = code.flat(op.getScores());
  RowWorkers workers(lowering, shape, 2, shape[2] * Ranking::stepsForEntry);
  Ranking ranking(lowering, workers, shape[2], real, /*largestFirst=*/true);
  Value keptBoxes = workers.allocate(most * boxNumbers, real);
  // A group is one class of one image.
  Size groups = shape[0] * shape[1];
  Value chosen = lowering.allocateScratch(groups * most, i64);
  Value chosenCounts = lowering.allocateScratch(groups, i64);
  Number zero = code.integer(0), limit = code.integer(most);
  Number classes = code.integer(shape[1]), boxCount = code.integer(shape[2]);
  auto setting = [&](Value operand, double fallback) {
    return onnx::isAbsent(operand) ? zero.to(real).constant(fallback) : code.only(operand).to(real);
  };
  Number largestOverlap = setting(op.getIouThreshold(), 0),
         lowestScore = setting(op.getScoreThreshold(), -INFINITY);

  auto overlapsNone = [&](ArrayRef<Number> box, Number keptCount) {
    auto goesOn = [&](Numbers state) { return (state[0] < keptCount) & state[1]; };
    return code.repeatWhile({zero, zero.equals(0)}, goesOn, [&](Numbers state) {
      Numbers kept;
      for (int part = 0; part < boxNumbers; ++part)
        kept.push_back(workers.load(keptBoxes, state[0] * boxNumbers + part));
      return Numbers{state[0] + 1, (overlapOf(box, kept) > largestOverlap).equals(0)};
    })[1];
  };
  workers.forEachRow([&](Number group) {
    auto score = [&](Number box) { return code.load(scores, group * boxCount + box).to(real); };
    Number candidates = code.reduce(boxCount, zero, [&](Number box, Numbers count) {
      Number counts = score(box) > lowestScore;
      code.when(counts, [&] { ranking.put(count[0], ranking.keyOf(score(box)), box); });
      return Numbers{count[0] + counts.to(i64)};
    })[0];
    ranking.sort(candidates, zero);

    Number image = group / classes;
    auto goesOn = [&](Numbers state) { return (state[0] < candidates) & (state[1] < limit); };
    Numbers last = code.repeatWhile({zero, zero}, goesOn, [&](Numbers state) {
      Number index = ranking.positionAt(state[0]), keptCount = state[1];
      Numbers box = boxOf(op.getCenterPointBox() != 0, [&](int part) {
        return code.load(boxes, (image * boxCount + index) * 4 + part).to(real);
      });
      // The next candidate overwrites one that does not stay.
      for (int part = 0; part < boxNumbers; ++part)
        workers.store(box[part], keptBoxes, keptCount * boxNumbers + part);
      code.store(index, chosen, group * limit + keptCount);
      return Numbers{state[0] + 1, keptCount + overlapsNone(box, keptCount).to(i64)};
    });
    code.store(last[1], chosenCounts, group);
  });

  auto countRows = [&](function_ref<void(Number, Number, Number)> visit) {
    return code.reduce(code.integer(groups), zero, [&](Number group, Numbers before) {
      Number count = code.load(chosenCounts, group);
      visit(group, before[0], count);
      return Numbers{before[0] + count};
    })[0];
  };
  lowering.allocate(op.getOutput(), code.asIndex(countRows([](Number, Number, Number) {})));
  Value result = code.flat(op.getOutput());
  countRows([&](Number group, Number before, Number count) {
    code.forEach(count, [&](Number place) {
      Number row = (before + place) * 3;
      code.store(group / classes, result, row);
      code.store(group % classes, result, row + 1);
      code.store(code.load(chosen, group * limit + place), result, row + 2);
    });
  });
}

} // namespace

void addSuppressionLowerings(LoweringTable &table) { table.add(lowerNonMaxSuppression); }

} // namespace stairwell
