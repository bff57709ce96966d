#include "compiler_core/frontends/onnx/ir/FourierOps.h"

#include "compiler_core/frontends/onnx/ir/Geometry.h"

using namespace mlir;

namespace stairwell::onnx {

static int64_t statedAxis(DFTOp op, Shapes &shapes) {
  SmallVector<int64_t> stated = *shapes.integersOf(op.getAxis());
  return stated.empty() ? -2 : stated.front();
}

FourierAxis fourierAxisOf(DFTOp op, Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(op.getInput());
  unsigned axis = fromFront(statedAxis(op, shapes), shape.size());
  if (!isAbsent(op.getDftLength()))
    return {axis, shapes.elementsOf(op.getDftLength())->front()};
  return {axis, op.getInverse() && op.getOnesided() ? (shape[axis] - 1) * 2 : shape[axis]};
}

LogicalResult DFTOp::inferShapes(Shapes &shapes) {
  Shape shape(shapes.shapeOf(getInput()));
  std::optional<ArrayRef<Size>> stated = shapes.elementsOf(getDftLength());
  if (!stated || !shapes.integersOf(getAxis()))
    return success();
  if (!isAbsent(getDftLength()) && stated->size() != 1)
    return shapes.fail() << "dft_length must be a single value";
  if (failed(shapes.checkTypes(getInput(), Accepts::Floats)) ||
      failed(shapes.axis(statedAxis(*this, shapes), shape.size())))
    return failure();
  auto [axis, length] = fourierAxisOf(*this, shapes);
  if (axis + 1 == shape.size())
    return shapes.fail()
           << "the last axis holds real and imaginary parts, and cannot be transformed";
  shapes.require(either(isEqual(shape.back(), 1), isEqual(shape.back(), 2)),
                 "the last axis must have size 1 or 2");
  shapes.require(isLess(0, length), "the length must be positive");
  shapes.require(isLessEqual(length, INT32_MAX), "the length does not fit in 32 bits");
  shape[axis] = getOnesided() && !getInverse() ? floorDiv(length, 2) + 1 : length;
  shape.back() = getOnesided() && getInverse() ? 1 : 2;
  return shapes.set(getOutput(), shape);
}

void addFourierOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/FourierOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/FourierOps.cpp.inc"
