#include "compiler_core/frontends/onnx/ir/MovementOps.h"

#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/sizes/SizeForm.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// Gives a Transpose, Slice or Expand its shape, and moves its operand's contents.
LogicalResult setStrided(Operation *op, Shapes &shapes, ArrayRef<Size> shape) {
  (void)shapes.set(op->getResult(0), shape);
  std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getOperand(0));
  std::optional<int64_t> count = product(shape).constant();
  if (!contents || count < 0 || count > Shapes::largestContents)
    return success();
  std::optional<Strides> strides = Strides::of(op, shapes);
  Shape moved;
  for (int64_t position = 0; strides && position < *count; ++position)
    if (uint64_t source = strides->locate(position, extentsOf(shape)); source < contents->size())
      moved.push_back((*contents)[source]);
  shapes.setContents(op->getResult(0), moved);
  return success();
}

/// The axes that a Slice or Pad names; by default the first `count`.
SmallVector<int64_t> namedAxes(Value axes, size_t count, Shapes &shapes) {
  SmallVector<int64_t> named = *shapes.integersOf(axes);
  return named.empty() ? llvm::to_vector(llvm::seq<int64_t>(count)) : named;
}

/// Keeps INT64_MAX, which stands for "the end", from overflowing.
Size moderate(Size size) {
  if (!size.constant() && !ancestryOf(size).readsElements)
    return size;
  return maxOf(minOf(size, 2 * largestSize), -2 * largestSize);
}

SliceAxis sliceAxis(Size size, Size start, Size end, Size step, Shapes &shapes) {
  // Older exporters write INT32_MAX for "the end".
  if (!size.constant() && end.constant() >= INT32_MAX) {
    shapes.require(isLessEqual(size, end),
                   "the axis is longer than the end of the slice, " + end.str());
    end = size;
  }
  auto position = [&](Size given) {
    given = moderate(given);
    return select(isLessEqual(0, given), given, given + size);
  };
  start = position(start);
  end = position(end);
  step = maxOf(minOf(step, largestSize), -largestSize);
  shapes.require(isNot(isEqual(step, 0)), "a step is 0");
  Size forward = isLessEqual(0, step);
  Size first = select(forward, maxOf(start, 0), minOf(maxOf(start, 0), size - 1));
  Size distance = select(forward, minOf(end, size) - first, first - maxOf(end, -1));
  return {first, step, maxOf(ceilDiv(distance, maxOf(maxOf(step, 0 - step), 1)), 0)};
}

void concatContents(ConcatOp op, Shapes &shapes, unsigned axis) {
  ArrayRef<Size> shape = shapes.shapeOf(op.getOutput());
  std::optional<int64_t> rows = product(shape.take_front(axis)).constant();
  auto isKnown = [&](Value input) { return shapes.contentsOf(input).has_value(); };
  if (rows < 0 || rows > Shapes::largestContents || llvm::none_of(op.getInputs(), isKnown))
    return;
  Shape joined;
  for (int64_t row = 0; row < *rows; ++row) {
    for (Value input : op.getInputs()) {
      std::optional<ArrayRef<Size>> elements = shapes.elementsOf(input);
      if (!elements)
        return;
      size_t length = elements->size() / *rows;
      llvm::append_range(joined, elements->slice(row * length, length));
    }
  }
  shapes.setContents(op.getOutput(), joined);
}

void gatherContents(GatherOp op, Shapes &shapes, unsigned axis, ArrayRef<int64_t> indices) {
  std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op.getData());
  if (!contents || contents->empty())
    return;
  ArrayRef<Size> shape = shapes.shapeOf(op.getData());
  int64_t size = shape[axis].extent(), length = product(shape.drop_front(axis + 1)).extent();
  Shape picked;
  for (ArrayRef<Size> row = *contents; !row.empty(); row = row.drop_front(size * length))
    for (int64_t index : indices)
      if (index >= -size && index < size)
        llvm::append_range(picked, row.slice(fromFront(index, size) * length, length));
  shapes.setContents(op.getOutput(), picked);
}

} // namespace

SmallVector<int64_t> permutationOf(Operation *transpose, size_t rank) {
  SmallVector<int64_t> permutation = integersAttribute(transpose, "perm");
  if (permutation.empty())
    return llvm::to_vector(llvm::reverse(llvm::seq<int64_t>(rank)));
  for (int64_t &axis : permutation)
    axis = fromFront(axis, rank);
  return permutation;
}

SmallVector<SliceAxis> sliceOf(Operation *slice, Shapes &shapes) {
  auto op = cast<SliceOp>(slice);
  ArrayRef<Size> shape = shapes.shapeOf(op.getData()), starts = *shapes.elementsOf(op.getStarts()),
                 ends = *shapes.elementsOf(op.getEnds()), steps = *shapes.elementsOf(op.getSteps());
  SmallVector<SliceAxis> axes;
  for (Size size : shape)
    axes.push_back({0, 1, size});
  for (auto [index, named] : llvm::enumerate(namedAxes(op.getAxes(), starts.size(), shapes))) {
    SliceAxis &axis = axes[fromFront(named, shape.size())];
    axis =
        sliceAxis(axis.count, starts[index], ends[index], steps.empty() ? 1 : steps[index], shapes);
  }
  return axes;
}

SmallVector<PadAxis> paddingOf(Operation *pad, Shapes &shapes) {
  auto op = cast<PadOp>(pad);
  ArrayRef<Size> pads = *shapes.elementsOf(op.getPads());
  SmallVector<PadAxis> axes(shapes.shapeOf(op.getData()).size());
  for (auto [index, named] : llvm::enumerate(namedAxes(op.getAxes(), axes.size(), shapes)))
    axes[fromFront(named, axes.size())] = {moderate(pads[index]),
                                           moderate(pads[pads.size() / 2 + index])};
  return axes;
}

LogicalResult ConcatOp::inferShapes(Shapes &shapes) {
  if (failed(shapes.checkTypes(getInputs(), Accepts::Bits)))
    return failure();
  Shape result(shapes.shapeOf(getInputs().front()));
  FailureOr<unsigned> joined = shapes.axis(getAxis(), result.size());
  if (failed(joined))
    return failure();
  for (Value input : getInputs().drop_front()) {
    ArrayRef<Size> shape = shapes.shapeOf(input);
    if (shape.size() != result.size())
      return shapes.fail() << "the operands differ in rank";
    for (auto [axis, total, size] : llvm::enumerate(result, shape))
      total = axis == *joined
                  ? total + size
                  : shapes.requireEqual(total, size, "the sizes of axis " + Twine(axis));
  }
  (void)shapes.set(getOutput(), result);
  concatContents(*this, shapes, *joined);
  return success();
}

LogicalResult ExpandOp::inferShapes(Shapes &shapes) {
  std::optional<ArrayRef<Size>> shape = shapes.elementsOf(getShape());
  if (!shape)
    return success();
  return setStrided(*this, shapes, shapes.broadcast(shapes.shapeOf(getInput()), *shape));
}

LogicalResult GatherOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> data = shapes.shapeOf(getData());
  FailureOr<unsigned> axis = shapes.axis(getAxis(), data.size());
  if (failed(axis) || failed(shapes.checkIndexType(getIndices())))
    return failure();
  Shape result(data.take_front(*axis));
  llvm::append_range(result, shapes.shapeOf(getIndices()));
  llvm::append_range(result, data.drop_front(*axis + 1));
  (void)shapes.set(getOutput(), result);

  // The lowering checks indices that are not known here.
  std::optional<ArrayRef<Size>> indices = shapes.contentsOf(getIndices());
  if (!indices)
    return success();
  Size size = data[*axis];
  for (Size index : *indices) {
    Size below = isLessEqual(moderate(index) + 1, size),
         above = isLessEqual(0 - moderate(index), size);
    if (Size fits = both(below, above); fits != 1)
      shapes.require(fits,
                     "the index " + index.str() + " is out of range for the size " + size.str());
  }
  if (std::optional<SmallVector<int64_t>> constants = constantsOf(*indices))
    gatherContents(*this, shapes, *axis, *constants);
  return success();
}

LogicalResult PadOp::inferShapes(Shapes &shapes) {
  if (!llvm::is_contained({"constant", "reflect", "edge", "wrap"}, getMode()))
    return shapes.fail() << "unknown mode \"" << getMode() << "\"";
  if (failed(shapes.checkTypes({getData(), getConstantValue()}, Accepts::Bits)))
    return failure();
  if (product(shapes.shapeOf(getConstantValue())) != 1)
    return shapes.fail() << "constant_value must be a single value";
  std::optional<ArrayRef<Size>> pads = shapes.elementsOf(getPads());
  if (!shapes.integersOf(getAxes()) || !pads)
    return success();
  Shape result(shapes.shapeOf(getData()));
  SmallVector<int64_t> axes = namedAxes(getAxes(), result.size(), shapes);
  if (failed(shapes.axes(axes, result.size())))
    return failure();
  if (pads->size() != 2 * axes.size())
    return shapes.fail() << "needs " << 2 * axes.size() << " pads, but has " << pads->size();
  for (auto [size, padding] : llvm::zip(result, paddingOf(*this, shapes))) {
    Size kept = size + minOf(padding.before, 0) + minOf(padding.after, 0);
    size = size + padding.before + padding.after;
    if (getMode() != "constant")
      shapes.require(either(isLessEqual(1, kept), isEqual(size, 0)),
                     "an empty axis has no edge to extend");
  }
  return shapes.set(getOutput(), result);
}

LogicalResult SliceOp::inferShapes(Shapes &shapes) {
  std::optional starts = shapes.elementsOf(getStarts()), ends = shapes.elementsOf(getEnds()),
                steps = shapes.elementsOf(getSteps());
  if (!shapes.integersOf(getAxes()) || !starts || !ends || !steps)
    return success();
  size_t count = starts->size();
  SmallVector<int64_t> axes = namedAxes(getAxes(), count, shapes);
  if (ends->size() != count || axes.size() != count || (!steps->empty() && steps->size() != count))
    return shapes.fail() << "starts, ends, axes and steps differ in length";
  if (failed(shapes.axes(axes, shapes.shapeOf(getData()).size())))
    return failure();
  Shape result;
  for (const SliceAxis &axis : sliceOf(*this, shapes))
    result.push_back(axis.count);
  return setStrided(*this, shapes, result);
}

LogicalResult TransposeOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(getData());
  SmallVector<int64_t> given = integersAttribute(*this, "perm");
  if (!given.empty() && given.size() != shape.size())
    return shapes.fail() << "perm has " << given.size() << " axes, but the data has "
                         << shape.size();
  if (failed(shapes.axes(given, shape.size())))
    return failure();
  Shape result;
  for (int64_t axis : permutationOf(*this, shape.size()))
    result.push_back(shape[axis]);
  return setStrided(*this, shapes, result);
}

void addMovementOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/MovementOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/MovementOps.cpp.inc"
