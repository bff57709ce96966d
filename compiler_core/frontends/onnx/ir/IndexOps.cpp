#include "compiler_core/frontends/onnx/ir/IndexOps.h"

#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/ir/Window.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

Type indexElementType(Operation *op) { return IntegerType::get(op->getContext(), 64); }

/// The shape of what indices pick along one axis of the data.
FailureOr<Shape> elementsPicked(Value data, Value indices, int64_t givenAxis, Shapes &shapes) {
  ArrayRef<Size> whole = shapes.shapeOf(data);
  ArrayRef<Size> picked = shapes.shapeOf(indices);
  FailureOr<unsigned> axis = shapes.axis(givenAxis, whole.size());
  if (failed(axis) || failed(shapes.checkIndexType(indices)))
    return failure();
  if (whole.size() != picked.size())
    return shapes.fail() << "the data and the indices differ in rank";
  for (auto [other, size, limit] : llvm::enumerate(picked, whole))
    if (other != *axis)
      shapes.require(isLessEqual(size, limit),
                     "the indices are longer than the data along axis " + Twine(other));
  return Shape(picked);
}

/// The length of the tuples decides a rank, so a rule waits until it is known.
bool hasTuplesOfUnknownLength(Value indices, Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(indices);
  return !shape.empty() && !shape.back().constant();
}

/// The shape of what tuples of indices pick.
FailureOr<Shape> slicesPicked(Value data, Value indices, int64_t batchAxes, Shapes &shapes) {
  ArrayRef<Size> whole = shapes.shapeOf(data);
  ArrayRef<Size> tuples = shapes.shapeOf(indices);
  if (failed(shapes.checkIndexType(indices)))
    return failure();
  if (batchAxes < 0 || batchAxes >= std::ssize(tuples))
    return shapes.fail() << "the indices need a rank above " << batchAxes;
  int64_t length = tuples.back().extent();
  if (batchAxes + length > std::ssize(whole))
    return shapes.fail() << "tuples of " << length << " indices are too long for the data";
  for (int64_t axis = 0; axis < batchAxes; ++axis)
    shapes.requireEqual(whole[axis], tuples[axis], "the batch sizes of data and indices");
  Shape picked(tuples.drop_back());
  llvm::append_range(picked, whole.drop_front(batchAxes + length));
  return picked;
}

template <typename Op>
LogicalResult inferScatter(Op op, const FailureOr<Shape> &picked, Shapes &shapes) {
  if (failed(picked) ||
      failed(shapes.checkTypes({op.getData(), op.getUpdates()}, Accepts::Anything)))
    return failure();
  if (!llvm::is_contained({"none", "add", "mul", "max", "min"}, op.getReduction()))
    return shapes.fail() << "unknown reduction \"" << op.getReduction() << "\"";
  ArrayRef<Size> updates = shapes.shapeOf(op.getUpdates());
  if (updates.size() != picked->size())
    return shapes.fail() << "the updates must have the shape " << toString(*picked);
  for (auto [given, needed] : llvm::zip(updates, *picked))
    shapes.requireEqual(given, needed, "the sizes of the updates and of what the indices pick");
  return shapes.set(op.getOutput(), shapes.shapeOf(op.getData()));
}

LogicalResult inferCumulative(Operation *op, Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(op->getOperand(0));
  std::optional<SmallVector<int64_t>> axis = shapes.integersOf(op->getOperand(1));
  if (!axis)
    return success();
  if (axis->size() != 1)
    return shapes.fail() << "the axis must be a single value";
  if (failed(shapes.axis(axis->front(), shape.size())) ||
      failed(shapes.checkTypes(op->getOperand(0), Accepts::Numbers)))
    return failure();
  return shapes.set(op->getResult(0), shape);
}

} // namespace

LogicalResult GatherElementsOp::inferShapes(Shapes &shapes) {
  FailureOr<Shape> picked = elementsPicked(getData(), getIndices(), getAxis(), shapes);
  return failed(picked) ? failure() : shapes.set(getOutput(), *picked);
}

LogicalResult GatherNDOp::inferShapes(Shapes &shapes) {
  if (hasTuplesOfUnknownLength(getIndices(), shapes))
    return success();
  FailureOr<Shape> picked = slicesPicked(getData(), getIndices(), getBatchDims(), shapes);
  return failed(picked) ? failure() : shapes.set(getOutput(), *picked);
}

LogicalResult ScatterElementsOp::inferShapes(Shapes &shapes) {
  return inferScatter(*this, elementsPicked(getData(), getIndices(), getAxis(), shapes), shapes);
}

LogicalResult ScatterNDOp::inferShapes(Shapes &shapes) {
  if (hasTuplesOfUnknownLength(getIndices(), shapes))
    return success();
  return inferScatter(*this, slicesPicked(getData(), getIndices(), 0, shapes), shapes);
}

LogicalResult Col2ImOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> columns = shapes.shapeOf(getInput());
  std::optional<ArrayRef<Size>> image = shapes.elementsOf(getImageShape());
  std::optional<ArrayRef<Size>> block = shapes.elementsOf(getBlockShape());
  if (!image || !block)
    return success();
  if (columns.size() != 3)
    return shapes.fail() << "the input must have rank 3";
  auto window = resolveWindow(*this, *image, *block);
  if (failed(window) || failed(shapes.checkTypes(getInput(), Accepts::Numbers)))
    return failure();
  Size blocks = 1;
  for (const WindowAxis &axis : *window) {
    Size isModest = both(isLess(0, axis.kernel), isLessEqual(axis.kernel, INT32_MAX));
    shapes.require(both(isModest, isLessEqual(0, axis.output)),
                   "the block is empty, or larger than the image");
    blocks = blocks * axis.output;
  }
  Shape result{columns[0], floorDiv(columns[1], product(*block))};
  shapes.require(isEqual(result[1] * product(*block), columns[1]),
                 "the input's second size is no multiple of the block's");
  shapes.requireEqual(columns[2], blocks, "the numbers of columns and of blocks");
  llvm::append_range(result, *image);
  return shapes.set(getOutput(), result);
}

LogicalResult TopKOp::inferShapes(Shapes &shapes) {
  Shape shape(shapes.shapeOf(getX()));
  FailureOr<unsigned> axis = shapes.axis(getAxis(), shape.size());
  if (failed(axis) || failed(shapes.checkTypes(getX(), Accepts::Anything)))
    return failure();
  std::optional<ArrayRef<Size>> count = shapes.elementsOf(getK());
  if (!count)
    return success();
  if (count->size() != 1)
    return shapes.fail() << "K must be a single value";
  shapes.require(isLessEqual(count->front(), shape[*axis]), "K is larger than the axis");
  shape[*axis] = count->front();
  (void)shapes.set(getValues(), shape);
  return shapes.set(getIndices(), shape, indexElementType(*this));
}

LogicalResult NonZeroOp::inferShapes(Shapes &shapes) {
  if (failed(shapes.checkTypes(getX(), Accepts::Anything)))
    return failure();
  return shapes.set(getOutput(),
                    {std::ssize(shapes.shapeOf(getX())), shapes.runTimeSize(getOutput(), 1)},
                    indexElementType(*this));
}

LogicalResult NonMaxSuppressionOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> boxes = shapes.shapeOf(getBoxes());
  ArrayRef<Size> scores = shapes.shapeOf(getScores());
  if (boxes.size() != 3 || scores.size() != 3)
    return shapes.fail() << "boxes and scores must have rank 3";
  if (failed(shapes.checkTypes({getBoxes(), getScores(), getIouThreshold(), getScoreThreshold()},
                               Accepts::Floats)))
    return failure();
  if (!shapes.elementsOf(getMaxOutputBoxesPerClass()))
    return shapes.fail() << "max_output_boxes_per_class must be one integer";
  for (Value setting : getOperands().drop_front(2))
    shapes.require(isEqual(product(shapes.shapeOf(setting)), 1), "a limit is not a single value");
  shapes.requireEqual(boxes[0], scores[0], "the batch sizes of boxes and scores");
  shapes.requireEqual(boxes[1], scores[2], "the numbers of boxes and of scores");
  shapes.require(isEqual(boxes[2], 4), "a box must have 4 coordinates");
  return shapes.set(getOutput(), {shapes.runTimeSize(getOutput(), 0), 3}, indexElementType(*this));
}

void addIndexOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/IndexOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/IndexOps.cpp.inc"
