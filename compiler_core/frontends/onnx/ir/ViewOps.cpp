#include "compiler_core/frontends/onnx/ir/ViewOps.h"

#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/sizes/SizeForm.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

LogicalResult setView(Operation *op, Shapes &shapes, ArrayRef<Size> shape) {
  (void)shapes.set(op->getResult(0), shape);
  if (std::optional<ArrayRef<Size>> contents = shapes.contentsOf(op->getOperand(0)))
    shapes.setContents(op->getResult(0), *contents);
  return success();
}

/// Whether an entry of a shape may be 0 or -1 on purpose. One that is computed from sizes is taken
/// as a size, with the requirement that it is one: otherwise no dynamic shape would stay exact.
bool mayBeSpecial(Size entry) {
  return entry.constant() || ancestryOf(entry).readsElements ||
         (asAtom(entry, AtomKind::Select) && boundsOf(entry).lowest < 0);
}

/// Applies the rule that 0 keeps the input's size.
Size keepIfZero(Size entry, Size inputSize, Shapes &shapes) {
  if (mayBeSpecial(entry))
    return select(isEqual(entry, 0), inputSize, entry);
  if (entry != inputSize)
    shapes.require(either(isLessEqual(1, entry), isEqual(inputSize, 0)),
                   "the size " + entry.str() + " is 0, which without allowzero would mean " +
                       inputSize.str());
  return entry;
}

/// Without axes, the rank depends on which sizes are 1. Only a declared type can settle that.
LogicalResult squeezeAll(SqueezeOp op, Shapes &shapes) {
  Shape result(shapes.shapeOf(op.getData()));
  llvm::erase(result, 1);
  auto declared = dyn_cast<RankedTensorType>(op.getOutput().getType());
  for (Size size : result) {
    if (isEqual(size, 1) != 0 && (!declared || declared.getRank() != std::ssize(result)))
      return success();
    shapes.require(isNot(isEqual(size, 1)),
                   "a size is 1, so the result would not have its declared rank");
  }
  return setView(op, shapes, result);
}

} // namespace

LogicalResult FlattenOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(getInput());
  FailureOr<unsigned> axis = getAxis() == std::ssize(shape) ? unsigned(shape.size())
                                                            : shapes.axis(getAxis(), shape.size());
  if (failed(axis))
    return failure();
  return setView(*this, shapes,
                 {product(shape.take_front(*axis)), product(shape.drop_front(*axis))});
}

LogicalResult IdentityOp::inferShapes(Shapes &shapes) {
  return setView(*this, shapes, shapes.shapeOf(getInput()));
}

LogicalResult ReshapeOp::inferShapes(Shapes &shapes) {
  std::optional<ArrayRef<Size>> entries = shapes.elementsOf(getShape());
  if (!entries)
    return success();
  ArrayRef<Size> input = shapes.shapeOf(getData());
  Shape result, takesRest;
  Size restCount = 0;
  for (auto [axis, entry] : llvm::enumerate(*entries)) {
    takesRest.push_back(mayBeSpecial(entry) ? isEqual(entry, -1) : 0);
    restCount = restCount + takesRest.back();
    Size size =
        !getAllowzero() && axis < input.size() ? keepIfZero(entry, input[axis], shapes) : entry;
    result.push_back(select(takesRest.back(), 1, size));
  }
  shapes.require(isLessEqual(restCount, 1), "the shape has more than one -1");
  Size count = product(input), rest = floorDiv(count, product(result));
  for (auto [size, isRest] : llvm::zip(result, takesRest))
    size = select(isRest, rest, size);
  if (Size fits = isEqual(product(result), count); fits != 1)
    shapes.require(fits, "the elements of " + toString(input) + " do not fill the shape " +
                             toString(*entries));
  return setView(*this, shapes, result);
}

LogicalResult SqueezeOp::inferShapes(Shapes &shapes) {
  std::optional<SmallVector<int64_t>> given = shapes.integersOf(getAxes());
  if (!given)
    return success();
  if (given->empty())
    return squeezeAll(*this, shapes);
  ArrayRef<Size> shape = shapes.shapeOf(getData());
  FailureOr<SmallVector<unsigned>> axes = shapes.axes(*given, shape.size());
  if (failed(axes))
    return failure();
  Shape result;
  for (auto [axis, size] : llvm::enumerate(shape)) {
    if (llvm::is_contained(*axes, axis))
      shapes.require(isEqual(size, 1), "the size of axis " + Twine(axis) + " is not 1");
    else
      result.push_back(size);
  }
  return setView(*this, shapes, result);
}

LogicalResult UnsqueezeOp::inferShapes(Shapes &shapes) {
  std::optional<SmallVector<int64_t>> given = shapes.integersOf(getAxes());
  if (!given)
    return success();
  Shape result(shapes.shapeOf(getData()));
  FailureOr<SmallVector<unsigned>> axes = shapes.axes(*given, result.size() + given->size());
  if (failed(axes))
    return failure();
  llvm::sort(*axes);
  for (unsigned axis : *axes)
    result.insert(result.begin() + axis, 1);
  return setView(*this, shapes, result);
}

void addViewOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/ViewOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ViewOps.cpp.inc"
