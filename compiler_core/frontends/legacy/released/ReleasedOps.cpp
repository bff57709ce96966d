#include "compiler_core/frontends/legacy/released/ReleasedOps.h"

#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

LogicalResult checkPanels(Value left, Value packed, Size depth, Size columns, Shapes &shapes) {
  ArrayRef<Size> panels = shapes.shapeOf(packed).take_back(3);
  if (panels.size() < 3 || panels[2].constant().value_or(0) < 1)
    return shapes.fail() << "needs panels of a static width";
  shapes.requireEqual(panels[1], depth, "the depths of the two operands");
  shapes.requireEqual(panels[0], ceilDiv(columns, panels[2]), "the panels held and needed");
  return shapes.checkTypes({left, packed}, Accepts::Numbers);
}

LogicalResult checkTile(int64_t tile, Value operand, size_t rank, Shapes &shapes) {
  if (tile != 2 && tile != 4)
    return shapes.fail() << "has tiles of 2 or 4, not " << tile;
  if (shapes.shapeOf(operand).size() != rank || !shapes.elementTypeOf(operand).isF32())
    return shapes.fail() << "needs an f32 operand of rank " << rank;
  return success();
}

} // namespace

LogicalResult FusedOp::verify() {
  Block &block = getBody().front();
  auto yield = block.empty() ? nullptr : dyn_cast<YieldOp>(block.back());
  if (!yield || yield->getNumOperands() != getNumResults() || block.getNumArguments() != 0)
    return emitOpError("must have no region arguments, and yield one value for each result");
  return success();
}

LogicalResult FusedOp::inferShapes(Shapes &shapes) {
  Block &block = getBody().front();
  if (failed(shapes.inferBlock(block)))
    return failure();
  for (auto [result, yielded] : llvm::zip(getResults(), block.getTerminator()->getOperands()))
    if (shapes.hasRank(yielded))
      (void)shapes.set(result, shapes.shapeOf(yielded), shapes.elementTypeOf(yielded));
  return success();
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
  ArrayRef<Size> weights = shapes.shapeOf(getPanels());
  int64_t taps = llvm::product_of(integersAttribute(*this, "kernel_shape"));
  if (shapes.shapeOf(getX()).size() < 3 || weights.size() != 4 || !constantsOf(weights) ||
      weights[0] == 0 || taps < 1)
    return shapes.fail() << "needs an image, and weights of a static shape and of rank 4";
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
  SmallVector<int64_t> pads = integersAttribute(*this, "pads");
  if (failed(checkTile(getTile(), getX(), 4, shapes)))
    return failure();
  if (pads.size() != 4)
    return shapes.fail() << "needs four pads";
  Shape shape{(getTile() + 2) * (getTile() + 2)};
  llvm::append_range(shape, shapes.shapeOf(getX()));
  for (unsigned axis : {0, 1}) {
    Size &size = shape[axis + 2];
    Size outputs = size + pads[axis] + pads[axis + 2] - 2;
    shapes.require(both(isLessEqual(1, outputs), isLessEqual(1, size)),
                   "the window is larger than the padded input");
    size = ceilDiv(outputs, getTile());
  }
  return shapes.set(getOutput(), shape);
}

LogicalResult WinogradOutputOp::inferShapes(Shapes &shapes) {
  if (failed(checkTile(getTile(), getTiles(), 5, shapes)))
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

void addReleasedOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/legacy/released/ReleasedOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/legacy/released/ReleasedOps.cpp.inc"
