#include "compiler_core/dialects/onnx/TunedOps.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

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
  if (failed(checkImage(op->getOperand(0), shapes)))
    return failure();
  return setSlidShape(op, shapes, shapes.shapeOf(op->getOperand(0)).back());
}

LogicalResult checkPanels(Value left, Value packed, Size depth, Size columns, Shapes &shapes) {
  ArrayRef<Size> panels = shapes.shapeOf(packed).take_back(3);
  if (panels.size() < 3 || panels[2].constant().value_or(0) < 1)
    return shapes.fail() << "needs panels of a static width";
  shapes.requireEqual(panels[1], depth, "the depths of the two operands");
  shapes.requireEqual(panels[0], ceilDiv(columns, panels[2]), "the panels held and needed");
  return shapes.checkTypes({left, packed}, Accepts::Numbers);
}

LogicalResult checkWinogradTile(Value operand, int64_t tile, size_t rank, Shapes &shapes) {
  if (tile != 2 && tile != 4)
    return shapes.fail() << "has tiles of 2 or 4, not " << tile;
  if (shapes.shapeOf(operand).size() != rank)
    return shapes.fail() << "needs an operand of rank " << rank;
  return shapes.checkTypes(operand, Accepts::Floats);
}

} // namespace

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

LogicalResult PackColumnsOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> input = shapes.shapeOf(getInput());
  if (input.size() < 2 || getWidth() < 1)
    return shapes.fail() << "needs a matrix and a positive width";
  Shape shape(input.drop_back(2));
  shape.append({ceilDiv(input.back(), getWidth()), input.end()[-2], getWidth()});
  return shapes.set(getOutput(), shape);
}

LogicalResult PackedMatMulOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> left = shapes.shapeOf(getA());
  std::optional<ArrayRef<Size>> columns = shapes.elementsOf(getColumns());
  if (left.size() < 2 || !columns || columns->size() != 1)
    return shapes.fail() << "needs a matrix and one number of columns";
  if (failed(checkPanels(getA(), getPanels(), left.back(), columns->front(), shapes)))
    return failure();
  Shape shape = shapes.broadcast(left.drop_back(2), shapes.shapeOf(getPanels()).drop_back(3));
  shape.append({left.end()[-2], columns->front()});
  return shapes.set(getOutput(), shape);
}

LogicalResult PackedConvOp::inferShapes(Shapes &shapes) {
  if (failed(checkImage(getX(), shapes, convolvedTypes(getX(), shapes))))
    return failure();
  ArrayRef<Size> weights = shapes.shapeOf(getPanels());
  int64_t taps = llvm::product_of(integersAttribute(*this, "kernel_shape"));
  if (weights.size() != 4 || !constantsOf(weights) || weights[0] == 0 || taps < 1)
    return shapes.fail() << "needs weights of a static shape and of rank 4";
  int64_t groups = weights[0].extent();
  int64_t channels = weights[2].extent() / taps;
  if (getFilters() % groups != 0)
    return shapes.fail() << "needs as many filters in each group";
  shapes.requireEqual(shapes.shapeOf(getX()).back(), channels * groups,
                      "the channels of the input and of the weights");
  if (failed(checkPanels(getX(), getPanels(), taps * channels, getFilters() / groups, shapes)))
    return failure();
  return setSlidShape(*this, shapes, getFilters());
}

LogicalResult WinogradInputOp::inferShapes(Shapes &shapes) {
  if (failed(checkWinogradTile(getX(), getTile(), 4, shapes)))
    return failure();
  SmallVector<int64_t> pads = integersAttribute(*this, "pads");
  if (pads.size() != 4)
    return shapes.fail() << "needs four pads";
  ArrayRef<Size> image = shapes.shapeOf(getX());
  auto tilesAlong = [&](unsigned axis) {
    Size outputs = image[axis + 1] + pads[axis] + pads[axis + 2] - 2;
    shapes.require(both(isLessEqual(1, outputs), isLessEqual(1, image[axis + 1])),
                   "the window is larger than the padded input");
    return ceilDiv(outputs, getTile());
  };
  int64_t points = (getTile() + 2) * (getTile() + 2);
  return shapes.set(getOutput(), {points, image[0], tilesAlong(0), tilesAlong(1), image[3]});
}

LogicalResult WinogradOutputOp::inferShapes(Shapes &shapes) {
  if (failed(checkWinogradTile(getTiles(), getTile(), 5, shapes)))
    return failure();
  ArrayRef<Size> tiles = shapes.shapeOf(getTiles());
  std::optional<ArrayRef<Size>> size = shapes.elementsOf(getSize());
  if (!size || size->size() != 2)
    return shapes.fail() << "needs a height and a width";
  shapes.requireEqual(tiles[0], (getTile() + 2) * (getTile() + 2), "the points held and needed");
  for (unsigned axis : {0, 1})
    shapes.requireEqual(tiles[axis + 2], ceilDiv((*size)[axis], getTile()),
                        "the tiles held and needed");
  return shapes.set(getOutput(), {tiles[1], (*size)[0], (*size)[1], tiles[4]});
}

void addTunedOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/dialects/onnx/TunedOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/TunedOps.cpp.inc"
