#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

LogicalResult checkImage(Value image, Shapes &shapes, Accepts accepted = Accepts::Floats) {
  if (shapes.shapeOf(image).size() < 3)
    return shapes.fail() << "needs a batch, a spatial axis and channels";
  return shapes.checkTypes(image, accepted);
}

/// A quantised convolution is computed in i32.
Accepts convolvedTypes(Value image, Shapes &shapes) {
  return shapes.elementTypeOf(image).isSignlessInteger(32) ? Accepts::Numbers : Accepts::Floats;
}

LogicalResult inferChannelsLastPool(Operation *op, Shapes &shapes) {
  if (failed(checkImage(op->getOperand(0), shapes,
                        isa<ChannelsLastMaxPoolOp>(op) ? Accepts::Numbers : Accepts::Floats)))
    return failure();
  return setSlidShape(op, shapes, shapes.shapeOf(op->getOperand(0)).back());
}

} // namespace

LogicalResult setSlidShape(Operation *op, Shapes &shapes, Size channels) {
  FailureOr<SmallVector<WindowAxis>> window = channelsLastWindowOf(op, shapes);
  if (failed(window))
    return failure();
  Shape shape{shapes.shapeOf(op->getOperand(0)).front()};
  for (const WindowAxis &axis : *window) {
    shapes.require(isLessEqual(1, axis.output), "the window is larger than the padded input");
    shape.push_back(axis.output);
  }
  shape.push_back(channels);
  return shapes.set(op->getResult(0), shape);
}

bool isDepthwise(ChannelsLastConvOp op, Shapes &shapes) {
  ArrayRef<Size> weights = shapes.shapeOf(op.getW());
  return weights.end()[-2] == 0 || (weights.end()[-2] == 1 && weights.back() == op.getGroup());
}

FailureOr<SmallVector<WindowAxis>> channelsLastWindowOf(Operation *op, Shapes &shapes) {
  Shape kernel(isa<ChannelsLastConvOp>(op)
                   ? Shape(shapes.shapeOf(op->getOperand(1)).drop_back(2))
                   : Shape(llvm::to_vector_of<Size, 4>(integersAttribute(op, "kernel_shape"))));
  return resolveWindow(op, shapes.shapeOf(op->getOperand(0)).drop_front().drop_back(), kernel);
}

LogicalResult ChannelsLastConvOp::inferShapes(Shapes &shapes) {
  if (failed(checkImage(getX(), shapes, convolvedTypes(getX(), shapes))) ||
      failed(shapes.checkTypes(getOperands(), Accepts::Numbers)))
    return failure();
  ArrayRef<Size> image = shapes.shapeOf(getX());
  ArrayRef<Size> weights = shapes.shapeOf(getW());
  if (weights.size() != image.size() || getGroup() < 1 || !constantsOf(weights))
    return shapes.fail() << "needs weights of a static shape and of the input's rank";
  if (weights.back().extent() % getGroup() != 0)
    return shapes.fail() << "needs as many filters in each group";
  shapes.requireEqual(image.back(), weights.end()[-2] * getGroup(),
                      "the channels of the input and of the weights");
  return setSlidShape(*this, shapes, weights.back());
}

void addChannelsLastOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.cpp.inc"
