#include "compiler_core/frontends/onnx/ir/WindowOps.h"

#include "compiler_core/frontends/onnx/ir/Window.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// No weights back a pool's window, so a few bytes could otherwise ask for hours of padding.
constexpr int64_t largestOverhangingWindow = 1 << 16;

LogicalResult checkImage(Operation *op, Shapes &shapes) {
  ArrayRef<Size> input = shapes.shapeOf(op->getOperand(0));
  if (input.size() < 3)
    return shapes.fail() << "the input needs a batch, a channel and a spatial axis, but has shape "
                         << toString(input);
  return shapes.checkTypes(op->getOperands(), Accepts::Numbers);
}

LogicalResult slideWindow(Operation *op, Shapes &shapes, Size channels, ArrayRef<Size> kernel) {
  ArrayRef<Size> input = shapes.shapeOf(op->getOperand(0));
  FailureOr<SmallVector<WindowAxis>> window = resolveWindow(op, input.drop_front(2), kernel);
  if (failed(window))
    return failure();
  Shape result{input.front(), channels};
  for (const WindowAxis &axis : *window) {
    shapes.require(isLessEqual(1, axis.output), "the window is larger than the padded input");
    result.push_back(axis.output);
  }
  if (op->getNumResults() == 2)
    (void)shapes.set(op->getResult(1), result, IntegerType::get(op->getContext(), 64));
  return shapes.set(op->getResult(0), result);
}

LogicalResult inferPool(Operation *op, Shapes &shapes) {
  if (failed(checkImage(op, shapes)))
    return failure();
  if (isa<AveragePoolOp>(op) && failed(shapes.checkTypes(op->getOperands(), Accepts::Floats)))
    return failure();
  SmallVector<int64_t> kernel = integersAttribute(op, "kernel_shape");
  if (failed(slideWindow(op, shapes, shapes.shapeOf(op->getOperand(0))[1],
                         Shape(kernel.begin(), kernel.end()))))
    return failure();
  uint64_t cells = 1;
  for (uint64_t size : kernel)
    cells = llvm::SaturatingMultiply(cells, size);
  for (const WindowAxis &axis : windowOf(op, shapes)) {
    if (maxOf(axis.padBegin, axis.padEnd).constant() >= axis.span().constant())
      return shapes.fail() << "the pads must be smaller than the window";
    if (cells > largestOverhangingWindow)
      shapes.require(isLessEqual(axis.kernel, axis.input), "a window of more than " +
                                                               Twine(largestOverhangingWindow) +
                                                               " cells must fit in the input");
  }
  return success();
}

} // namespace

LogicalResult ConvOp::inferShapes(Shapes &shapes) {
  if (failed(checkImage(*this, shapes)))
    return failure();
  ArrayRef<Size> input = shapes.shapeOf(getX()), weights = shapes.shapeOf(getW());
  if (weights.size() != input.size())
    return shapes.fail() << "the weights " << toString(weights) << " and the input "
                         << toString(input) << " differ in rank";
  int64_t groups = getGroup();
  if (groups < 1 || groups > INT32_MAX)
    return shapes.fail() << "group must be positive";
  Size filters = weights.front();
  shapes.requireEqual(input[1], weights[1] * groups,
                      "the input's channels and those of the weights");
  shapes.require(isEqual(floorDiv(filters, groups) * groups, filters),
                 "group does not divide the number of filters");
  if (!isAbsent(getB())) {
    if (shapes.shapeOf(getB()).size() != 1)
      return shapes.fail() << "the bias must be a vector";
    shapes.requireEqual(shapes.shapeOf(getB()).front(), filters,
                        "the numbers of biases and filters");
  }
  Shape kernel(weights.drop_front(2));
  SmallVector<int64_t> given = integersAttribute(*this, "kernel_shape");
  if (!given.empty() && given.size() != kernel.size())
    return shapes.fail() << "kernel_shape and the weights differ in rank";
  for (auto [size, extent] : llvm::zip(kernel, given))
    size = shapes.requireEqual(size, extent, "the weights' size and kernel_shape");
  return slideWindow(*this, shapes, filters, kernel);
}

void addWindowOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/WindowOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/WindowOps.cpp.inc"
