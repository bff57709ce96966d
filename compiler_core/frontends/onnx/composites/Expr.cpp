#include "compiler_core/frontends/onnx/composites/Expr.h"

#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

int64_t clampAxis(int64_t axis, int64_t rank) {
  return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
}

} // namespace

ArrayRef<Size> Expr::shape() const {
  return tensor ? expansion->shapes.shapeOf(tensor) : ArrayRef<Size>();
}

Size Expr::size(int64_t axis) const {
  return axis >= -rank() && axis < rank() ? shape()[clampAxis(axis, rank())] : 1;
}

Shape Expr::sizes(int64_t begin, int64_t end) const {
  ArrayRef<Size> leading = shape().take_front(clampAxis(end, rank()));
  return Shape(leading.drop_front(std::min<size_t>(clampAxis(begin, rank()), leading.size())));
}

Type Expr::type() const { return expansion->shapes.elementTypeOf(tensor); }

Expr Expr::apply(OpName op, ArrayRef<Operand> others, GraphBuilder::Attributes attributes) const {
  SmallVector<Value> operands{tensor};
  for (const Operand &other : others)
    operands.push_back(like(other));
  return expansion->wrap(expansion->op(op, operands, attributes));
}

Expr Expr::like(const Operand &operand) const {
  if (const auto *given = std::get_if<Expr>(&operand.value))
    return *given;
  if (const auto *size = std::get_if<Size>(&operand.value))
    return expansion->integer(*size).cast(type());
  return expansion->number(std::get<double>(operand.value), type());
}

Expr Expr::choose(const Operand &ifTrue, const Operand &ifFalse) const {
  const Expr &typed =
      std::get<Expr>(std::holds_alternative<Expr>(ifTrue.value) ? ifTrue.value : ifFalse.value);
  return apply("Where", {typed.like(ifTrue), typed.like(ifFalse)});
}

Expr Expr::reduce(OpName op, ArrayRef<int64_t> axes, bool keepAxes) const {
  if (axes.empty())
    return *this;
  return apply(op, {expansion->wrap(expansion->integers(axes))},
               expansion->intAttr("keepdims", keepAxes));
}

Expr Expr::cast(Type elementType) const {
  return expansion->wrap(expansion->cast(tensor, elementType));
}

Expr Expr::rounded(Type elementType, GraphBuilder::Attributes attributes) const {
  SmallVector<NamedAttribute> all(attributes);
  all.emplace_back("to", TypeAttr::get(elementType));
  return type() == elementType ? *this : apply("Cast", {}, all);
}

Expr Expr::widened() const { return cast(arithmeticType(type())); }

Expr Expr::reshape(ArrayRef<Size> shape) const {
  return expansion->wrap(expansion->reshape(tensor, shape));
}

Expr Expr::expand(ArrayRef<Size> target) const {
  return shape() == target ? *this : apply("Expand", {expansion->vector(target)});
}

Expr Expr::unsqueeze(int64_t axis) const {
  axis = clampAxis(axis, rank() + 1);
  return reshape(join({sizes(0, axis), Size(1), sizes(axis)}));
}

Expr Expr::along(int64_t axis, int64_t fullRank) const {
  Shape longer(shape());
  longer.resize(std::max(rank(), fullRank - clampAxis(axis, fullRank)), 1);
  return rank() == 0 ? *this : reshape(longer);
}

Expr Expr::transpose(ArrayRef<int64_t> permutation) const {
  return expansion->wrap(expansion->transpose(tensor, permutation));
}

Expr Expr::moveAxis(int64_t from, int64_t to) const {
  SmallVector<int64_t> order = axesFrom(0, rank());
  from = clampAxis(from, rank());
  if (from == rank())
    return *this;
  order.erase(order.begin() + from);
  order.insert(order.begin() + std::min(clampAxis(to, rank()), rank() - 1), from);
  return transpose(order);
}

Expr Expr::slice(int64_t axis, Size begin, Size end, Size step) const {
  if (begin == 0 && end == size(axis) && step == 1)
    return *this;
  return apply("Slice", {expansion->vector(begin), expansion->vector(end),
                         expansion->vector(Size(axis)), expansion->vector(step)});
}

Expr Expr::at(int64_t axis, int64_t index) const { return gather(expansion->integer(index), axis); }

Expr Expr::gather(const Expr &indices, int64_t axis) const {
  return apply("Gather", {indices}, expansion->intAttr("axis", axis));
}

Expr Expr::concat(ArrayRef<Expr> others, int64_t axis) const {
  return apply("Concat", SmallVector<Operand>(others), expansion->intAttr("axis", axis));
}

Expr Expr::pad(ArrayRef<Size> before, ArrayRef<Size> after, double value) const {
  Shape untouched(std::max<int64_t>(rank() - std::ssize(before), 0), 0);
  Shape amounts = join({untouched, before, untouched, after});
  if (llvm::all_of(amounts, [](Size amount) { return amount == 0; }))
    return *this;
  return apply("Pad", {expansion->vector(amounts), value});
}

Shape join(std::initializer_list<ArrayRef<Size>> parts) {
  Shape joined;
  for (ArrayRef<Size> part : parts)
    llvm::append_range(joined, part);
  return joined;
}

} // namespace stairwell::onnx
