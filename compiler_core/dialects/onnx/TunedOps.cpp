#include "compiler_core/dialects/onnx/TunedOps.h"

#include "compiler_core/dialects/onnx/WinogradGuard.h"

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

LogicalResult checkWinogradTile(Operation *op, size_t rank, Shapes &shapes) {
  auto points = op->getAttrOfType<DenseF32ArrayAttr>("points");
  if (points && (points.size() != 2 || !(0 < points[0] && points[0] < points[1])))
    return shapes.fail() << "needs two rising, positive points";
  Value operand = op->getOperand(0);
  int64_t tile = winogradOf(op).tile;
  if (tile != 2 && tile != 4)
    return shapes.fail() << "has tiles of 2 or 4, not " << tile;
  if (shapes.shapeOf(operand).size() != rank)
    return shapes.fail() << "needs an operand of rank " << rank;
  return shapes.checkTypes(operand, Accepts::Floats);
}

/// Down and across the image that `op` takes.
FailureOr<Shape> tileCountsOf(Operation *op, Shapes &shapes) {
  if (failed(checkWinogradTile(op, 4, shapes)))
    return failure();
  SmallVector<int64_t> pads = integersAttribute(op, "pads");
  if (pads.size() != 4)
    return shapes.fail() << "needs four pads";
  Shape counts;
  for (auto [axis, size] : llvm::enumerate(shapes.shapeOf(op->getOperand(0)).slice(1, 2))) {
    Size outputs = size + pads[axis] + pads[axis + 2] - 2;
    shapes.require(both(isLessEqual(1, outputs), isLessEqual(1, size)),
                   "the window is larger than the padded input");
    counts.push_back(ceilDiv(outputs, winogradOf(op).tile));
  }
  return counts;
}

LogicalResult checkGuard(WinogradOutputOp op, ArrayRef<Size> result, Shapes &shapes) {
  SmallVector<int64_t> pads = integersAttribute(op, "pads");
  auto ranks =
      llvm::map_range(op.getGuard(), [&](Value own) { return shapes.shapeOf(own).size(); });
  if (!llvm::equal(ranks, std::array<size_t, 4>{4, 3, 4, 2}) || pads.size() != 4 ||
      !shapes.elementTypeOf(op.getTiles()).isF32() || !constantsOf(shapes.shapeOf(op.getW())) ||
      shapes.shapeOf(op.getTable())[0].constant().value_or(0) <= FirstFloor)
    return shapes.fail()
           << "needs four pads, and a guard of an f32 image, weights, norms and a table";
  Size channels = shapes.shapeOf(op.getW())[1], filters = result[3];
  Size height = result[1] + 2 - pads[0] - pads[2], width = result[2] + 2 - pads[1] - pads[3];
  ArrayRef<Size> tiles = shapes.shapeOf(op.getTiles());
  const Shape needed[] = {{result[0], height, width, channels},
                          {9, channels, filters},
                          {result[0], 2, tiles[2] * op.getTile(), tiles[3] * op.getTile()},
                          {shapes.shapeOf(op.getTable())[0], filters}};
  for (auto [operand, shape] : llvm::zip(op.getGuard(), needed))
    for (auto [held, size] : llvm::zip(shapes.shapeOf(operand), shape))
      shapes.requireEqual(held, size, "the sizes of the guard and of the result");
  SmallVector<Value> floats(op.getGuard());
  floats.push_back(op.getTiles());
  return shapes.checkTypes(floats, Accepts::Floats);
}

} // namespace

Winograd winogradOf(Operation *op) {
  int64_t tile = op->getAttrOfType<IntegerAttr>("tile").getSInt();
  auto points = op->getAttrOfType<DenseF32ArrayAttr>("points");
  return points ? Winograd{tile, points[0], points[1]} : Winograd{tile, 1, 2};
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
  FailureOr<Shape> tiles = tileCountsOf(*this, shapes);
  if (failed(tiles))
    return failure();
  ArrayRef<Size> image = shapes.shapeOf(getX());
  int64_t points = (getTile() + 2) * (getTile() + 2);
  return shapes.set(getOutput(), {points, image[0], tiles->front(), tiles->back(), image[3]});
}

LogicalResult WinogradNormsOp::inferShapes(Shapes &shapes) {
  FailureOr<Shape> tiles = tileCountsOf(*this, shapes);
  if (failed(tiles) || failed(shapes.checkTypes(getOperands(), Accepts::Floats)))
    return failure();
  ArrayRef<Size> image = shapes.shapeOf(getX()), scales = shapes.shapeOf(getScales());
  if (scales.size() != 1 || !shapes.elementTypeOf(getX()).isF32())
    return shapes.fail() << "needs an f32 image, and a vector of scales";
  shapes.requireEqual(image.back(), scales.front(), "the channels and their scales");
  return shapes.set(getOutput(),
                    {image[0], 2, tiles->front() * getTile(), tiles->back() * getTile()});
}

LogicalResult WinogradOutputOp::inferShapes(Shapes &shapes) {
  if (failed(checkWinogradTile(*this, 5, shapes)))
    return failure();
  ArrayRef<Size> tiles = shapes.shapeOf(getTiles());
  std::optional<ArrayRef<Size>> size = shapes.elementsOf(getSize());
  if (!size || size->size() != 2)
    return shapes.fail() << "needs a height and a width";
  shapes.requireEqual(tiles[0], (getTile() + 2) * (getTile() + 2), "the points held and needed");
  for (unsigned axis : {0, 1})
    shapes.requireEqual(tiles[axis + 2], ceilDiv((*size)[axis], getTile()),
                        "the tiles held and needed");
  Shape result{tiles[1], (*size)[0], (*size)[1], tiles[4]};
  if (!getGuard().empty() && failed(checkGuard(*this, result, shapes)))
    return failure();
  return shapes.set(getOutput(), result);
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
