#include "compiler_core/frontends/onnx/ir/ReductionOps.h"

#include "compiler_core/frontends/onnx/ir/Geometry.h"

#include <numeric>

using namespace mlir;

namespace stairwell::onnx {
namespace {

bool isSet(Operation *op, StringRef flag) {
  return op->getAttrOfType<IntegerAttr>(flag).getSInt() != 0;
}

Shape reducedShape(ArrayRef<Size> shape, ArrayRef<bool> reduced, bool keepAxes) {
  Shape result;
  for (auto [size, isReduced] : llvm::zip(shape, reduced))
    if (!isReduced || keepAxes)
      result.push_back(isReduced ? 1 : size);
  return result;
}

/// Exporters count a tensor's elements by reducing its shape.
void reduceContents(Operation *op, Shapes &shapes) {
  std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getOperand(0));
  if (!contents || contents->empty() || isa<ReduceMeanOp>(op) ||
      std::ranges::any_of(*contents, &Size::dependsOnData))
    return;
  Size total = std::accumulate(contents->begin() + 1, contents->end(), contents->front(),
                               [&](Size a, Size b) {
                                 if (isa<ReduceMaxOp, ReduceMinOp>(op))
                                   return isa<ReduceMaxOp>(op) ? maxOf(a, b) : minOf(a, b);
                                 return isa<ReduceSumOp>(op) ? a + b : a * b;
                               });
  shapes.setContents(op->getResult(0), total);
}

LogicalResult inferReduction(Operation *op, Shapes &shapes, Accepts accepts) {
  Value data = op->getOperand(0);
  if (failed(shapes.checkTypes(data, accepts)))
    return failure();
  std::optional<SmallVector<int64_t>> axes = shapes.integersOf(op->getOperand(1));
  if (!axes)
    return success();
  ArrayRef<Size> shape = shapes.shapeOf(data);
  if (failed(shapes.axes(*axes, shape.size())))
    return failure();
  (void)shapes.set(op->getResult(0),
                   reducedShape(shape, reducedAxes(op, shapes), isSet(op, "keepdims")));
  reduceContents(op, shapes);
  return success();
}

LogicalResult inferPosition(Operation *op, Shapes &shapes, int64_t givenAxis, bool keepAxis) {
  ArrayRef<Size> shape = shapes.shapeOf(op->getOperand(0));
  FailureOr<unsigned> axis = shapes.axis(givenAxis, shape.size());
  if (failed(axis) || failed(shapes.checkTypes(op->getOperands(), Accepts::Anything)))
    return failure();
  SmallVector<bool> reduced(shape.size());
  reduced[*axis] = true;
  Shape result = reducedShape(shape, reduced, keepAxis);
  shapes.require(either(isLessEqual(1, shape[*axis]), isEqual(product(result), 0)),
                 "the axis is empty");
  return shapes.set(op->getResult(0), result, IntegerType::get(op->getContext(), 64));
}

} // namespace

SmallVector<bool> reducedAxes(Operation *reduce, Shapes &shapes) {
  size_t rank = shapes.shapeOf(reduce->getOperand(0)).size();
  SmallVector<int64_t> axes = *shapes.integersOf(reduce->getOperand(1));
  SmallVector<bool> reduced(rank, axes.empty() && !isSet(reduce, "noop_with_empty_axes"));
  for (int64_t axis : axes)
    reduced[fromFront(axis, rank)] = true;
  return reduced;
}

LogicalResult SoftmaxOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(getInput());
  if (failed(shapes.checkTypes(getInput(), Accepts::Floats)) ||
      failed(shapes.axis(getAxis(), shape.size())))
    return failure();
  return shapes.set(getOutput(), shape);
}

LogicalResult MatMulOp::inferShapes(Shapes &shapes) {
  if (failed(shapes.checkTypes(getOperands(), Accepts::Numbers)))
    return failure();
  ArrayRef<Size> a = shapes.shapeOf(getA()), b = shapes.shapeOf(getB());
  if (a.empty() || b.empty())
    return shapes.fail() << "an operand is a scalar";
  // A vector is a row on the left and a column on the right, and leaves no axis in the result.
  ArrayRef<Size> left = a.take_back(2), right = b.take_back(2);
  shapes.requireEqual(left.back(), right.front(), "the inner sizes");
  Shape result = shapes.broadcast(a.drop_back(left.size()), b.drop_back(right.size()));
  llvm::append_range(result, left.drop_back());
  llvm::append_range(result, right.drop_front());
  return shapes.set(getOutput(), result);
}

void addReductionOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/ReductionOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ReductionOps.cpp.inc"
