#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.h"

#include "compiler_core/frontends/legacy/lmhlo/LmhloDialect.cpp.inc"

#define GET_OP_CLASSES
#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.cpp.inc"

using namespace mlir;

namespace stairwell::lmhlo {
namespace {

ArrayRef<int64_t> shapeOf(Value buffer) { return cast<MemRefType>(buffer.getType()).getShape(); }

template <typename Op>
LogicalResult verifyReducer(Op op) {
  if (op.getNumOperands() == 0 || op.getNumOperands() % 3 != 0)
    return op.emitOpError("needs as many initial values and outputs as inputs");
  SmallVector<Type> scalars;
  for (auto [input, init, output] : llvm::zip(op.getInputs(), op.getInits(), op.getOutputs())) {
    Type element = getElementTypeOrSelf(input);
    scalars.push_back(MemRefType::get({}, element));
    if (init.getType() != scalars.back() || getElementTypeOrSelf(output) != element)
      return op.emitOpError("needs an initial value of type ")
             << scalars.back() << " and an output of " << element;
    if (failed(verifyCompatibleShape(shapeOf(input), shapeOf(op.getInputs().front()))))
      return op.emitOpError("needs inputs of one shape");
  }
  Block &body = op.getBody().front();
  if (!llvm::equal(body.getArgumentTypes(), llvm::concat<Type>(scalars, scalars, scalars)))
    return op.emitOpError("needs a reducer that takes accumulators, elements and results of type ")
           << TypeRange(scalars);
  if (body.empty() || !isa<TerminatorOp>(body.back()))
    return op.emitOpError("needs a reducer that ends in lmhlo.terminator");
  return success();
}

LogicalResult verifyOutputShapes(Operation *op, ValueRange outputs, ArrayRef<int64_t> shape) {
  for (Value output : outputs)
    if (failed(verifyCompatibleShape(shapeOf(output), shape)) &&
        !(shape.empty() && shapeOf(output) == ArrayRef<int64_t>{1}))
      return op->emitOpError("makes a ") << MemRefType::get(shape, getElementTypeOrSelf(output))
                                         << ", but its output is a " << output.getType();
  return success();
}

} // namespace

void LmhloDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.cpp.inc"
      >();
}

bool ReduceOp::reduces(int64_t axis) {
  return llvm::is_contained(getDimensions().getValues<int64_t>(), axis);
}

LogicalResult ReduceOp::verify() {
  if (failed(verifyReducer(*this)))
    return failure();
  ArrayRef<int64_t> shape = shapeOf(getInputs().front());
  SmallVector<int64_t> kept;
  for (auto [axis, size] : llvm::enumerate(shape))
    if (!reduces(axis))
      kept.push_back(size);
  if (std::ssize(kept) + getDimensions().size() != std::ssize(shape))
    return emitOpError("needs dimensions that are distinct axes of an input of rank ")
           << shape.size();
  return verifyOutputShapes(*this, getOutputs(), kept);
}

WindowAxis ReduceWindowOp::windowAxis(int64_t axis) {
  auto at = [](DenseIntElementsAttr values, int64_t index, int64_t absent) {
    return values ? values.getValues<int64_t>()[index] : absent;
  };
  return {.size = at(getWindowDimensionsAttr(), axis, 1),
          .stride = at(getWindowStridesAttr(), axis, 1),
          .baseDilation = at(getBaseDilationsAttr(), axis, 1),
          .windowDilation = at(getWindowDilationsAttr(), axis, 1),
          .padLow = at(getPaddingAttr(), 2 * axis, 0),
          .padHigh = at(getPaddingAttr(), 2 * axis + 1, 0)};
}

LogicalResult ReduceWindowOp::verify() {
  if (failed(verifyReducer(*this)))
    return failure();
  SmallVector<int64_t> shape(shapeOf(getInputs().front()));
  int64_t rank = std::ssize(shape);
  // Within 32 bits, no product of these overflows.
  auto holds = [](DenseIntElementsAttr values, int64_t count, int64_t least) {
    return !values ||
           (values.size() == count && llvm::all_of(values.getValues<int64_t>(), [&](int64_t value) {
              return value >= least && value <= INT32_MAX;
            }));
  };
  for (DenseIntElementsAttr values : {getWindowDimensionsAttr(), getWindowStridesAttr(),
                                      getBaseDilationsAttr(), getWindowDilationsAttr()})
    if (!holds(values, rank, 1))
      return emitOpError("needs a positive window size, stride and dilation for each of ")
             << rank << " axes, not " << values;
  if (!holds(getPaddingAttr(), 2 * rank, INT32_MIN))
    return emitOpError("needs a low and a high padding for each of ") << rank << " axes";

  for (auto [axis, size] : llvm::enumerate(shape)) {
    if (ShapedType::isDynamic(size))
      continue;
    WindowAxis window = windowAxis(axis);
    int64_t dilated = std::max<int64_t>((size - 1) * window.baseDilation + 1, 0);
    int64_t slack = window.padLow + dilated + window.padHigh - window.extent();
    size = slack < 0 ? 0 : slack / window.stride + 1;
  }
  return verifyOutputShapes(*this, getOutputs(), shape);
}

LogicalResult ConstantOp::verify() {
  if (!isa<SplatElementsAttr>(getValue()) ||
      getValue().getElementType() != getElementTypeOrSelf(getOutput()))
    return emitOpError("needs one value, of its output's element type");
  return success();
}

} // namespace stairwell::lmhlo
