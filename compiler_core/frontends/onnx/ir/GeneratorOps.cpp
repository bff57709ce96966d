#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"

#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/sizes/SizeForm.h"
#include "compiler_core/sizes/SizeFormula.h"

#include <cmath>

using namespace mlir;

namespace stairwell::onnx {
namespace {

std::optional<double> floatOf(Value scalar) {
  auto constant = dyn_cast_if_present<DenseFPElementsAttr>(constantOf(scalar));
  return constant ? std::optional((*constant.begin()).convertToDouble()) : std::nullopt;
}

LogicalResult inferFloatRange(RangeOp op, Shapes &shapes) {
  std::optional start = floatOf(op.getStart()), limit = floatOf(op.getLimit()),
                delta = floatOf(op.getDelta());
  if (!start || !limit || !delta)
    return shapes.set(op.getOutput(), shapes.runTimeSize(op.getOutput(), 0));
  double count = std::ceil((*limit - *start) / *delta);
  if (*delta == 0 || !(count < 0x1p62))
    return shapes.fail() << "the range has no end";
  return shapes.set(op.getOutput(), Size(int64_t(std::max(count, 0.0))));
}

/// The formulas of an op that has `sources` and `parts`.
template <typename Op>
FailureOr<Shape> readFormulas(Op op, ArrayRef<Attribute> formulas, Shapes &shapes) {
  auto leavesOf = [&](AtomKind kind, size_t source) -> ArrayRef<Size> {
    if (source >= op.getSources().size())
      return {};
    Value tensor = op.getSources()[source];
    return kind == AtomKind::Dim ? shapes.shapeOf(tensor)
                                 : shapes.elementsOf(tensor).value_or(ArrayRef<Size>());
  };
  Shape parts, values;
  for (auto [texts, sizes] :
       {std::pair(op.getParts() ? op.getParts()->getValue() : ArrayRef<Attribute>(), &parts),
        {formulas, &values}})
    for (Attribute text : texts) {
      std::optional<Size> size = readFormula(cast<StringAttr>(text), parts, leavesOf);
      if (!size)
        return shapes.fail() << "cannot read the formula " << text;
      sizes->push_back(*size);
    }
  return values;
}

} // namespace

LogicalResult ConstantOfShapeOp::inferShapes(Shapes &shapes) {
  auto value = dyn_cast_if_present<DenseElementsAttr>(getValueAttr());
  if (getValueAttr() && (!value || value.size() != 1))
    return shapes.fail() << "the value must be one element";
  std::optional<ArrayRef<Size>> shape = shapes.elementsOf(getInput());
  if (!shape)
    return success();
  Type type = value ? value.getElementType() : Float32Type::get(getContext());
  (void)shapes.set(getOutput(), *shape, type);
  std::optional<int64_t> count = product(*shape).constant();
  if (type.isInteger() && count >= 0 && count <= Shapes::largestContents)
    shapes.setContents(getOutput(), Shape(*count, value.getSplatValue<APInt>().getSExtValue()));
  return success();
}

LogicalResult RangeOp::inferShapes(Shapes &shapes) {
  if (failed(shapes.checkTypes(getOperands(), Accepts::Numbers)))
    return failure();
  for (Value operand : getOperands())
    if (product(shapes.shapeOf(operand)) != 1)
      return shapes.fail() << "start, limit and delta must be single values";
  if (isa<FloatType>(shapes.elementTypeOf(getStart())))
    return inferFloatRange(*this, shapes);
  if (!shapes.elementsOf(getStart()))
    return shapes.fail() << "does not take unsigned integers";
  auto only = [&](Value operand) { return shapes.elementsOf(operand)->front(); };
  Size start = only(getStart()), delta = only(getDelta());
  shapes.require(isNot(isEqual(delta, 0)), "delta is 0");
  Size limit = only(getLimit()), distance = limit - start;
  if (distance.constant() || ancestryOf(distance).readsElements)
    shapes.require(isEqual(isLessEqual(start, limit), isLessEqual(0, distance)),
                   "start and limit are too far apart");
  Size count = maxOf(ceilDiv(distance, delta), 0);
  (void)shapes.set(getOutput(), count);
  if (count.constant() && count.constant() <= Shapes::largestContents) {
    Shape contents;
    for (int64_t index = 0; index < count.constant(); ++index)
      contents.push_back(start + delta * index);
    shapes.setContents(getOutput(), contents);
  }
  return success();
}

LogicalResult ShapeOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> shape = shapes.shapeOf(getData());
  int64_t rank = shape.size();
  auto clamp = [&](int64_t axis) {
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  int64_t start = clamp(getStart()),
          count = std::max<int64_t>(clamp(getEnd().value_or(rank)) - start, 0);
  if (count > Shapes::largestContents)
    return shapes.fail() << "a rank above " << Shapes::largestContents << " is not supported";
  (void)shapes.set(getOutput(), Size(count), IntegerType::get(getContext(), 64));
  shapes.setContents(getOutput(), shape.slice(start, count));
  return success();
}

LogicalResult SizesOp::inferShapes(Shapes &shapes) {
  FailureOr<Shape> values = readFormulas(*this, getValues().getValue(), shapes);
  if (failed(values))
    return failure();
  auto type = dyn_cast<RankedTensorType>(getOutput().getType());
  if (type && type.hasStaticShape()) {
    (void)shapes.set(getOutput(), Shape(type.getShape().begin(), type.getShape().end()),
                     type.getElementType());
    shapes.setContents(getOutput(), *values);
  }
  if (!shapes.contentsOf(getOutput()))
    return shapes.fail() << "the result must be of i64, i32 or i1, with one element for each value";
  return success();
}

LogicalResult IndexOp::inferShapes(Shapes &shapes) {
  FailureOr<Shape> value = readFormulas(*this, getValueAttr(), shapes);
  if (succeeded(value))
    shapes.setIndex(getOutput(), value->front());
  return value;
}

LogicalResult CheckOp::inferShapes(Shapes &shapes) {
  FailureOr<Shape> condition = readFormulas(*this, getValueAttr(), shapes);
  if (succeeded(condition))
    shapes.require(isCondition(condition->front()) ? condition->front()
                                                   : isNot(isEqual(condition->front(), 0)),
                   getMessage());
  return condition;
}

void addGeneratorOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/GeneratorOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/GeneratorOps.cpp.inc"
