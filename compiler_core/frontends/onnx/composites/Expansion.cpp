#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {

Expr Expansion::input(unsigned index) {
  return wrap(index < composite->getNumOperands() ? composite->getOperand(index) : Value());
}

bool Expansion::wantsResult(unsigned index) const {
  return index < composite->getNumResults() && !isAbsent(composite->getResult(index));
}

std::optional<int64_t> Expansion::optionalInt(StringRef name) const {
  auto attribute = composite->getAttrOfType<IntegerAttr>(name);
  return attribute ? std::optional(attribute.getValue().getSExtValue()) : std::nullopt;
}

std::optional<double> Expansion::optionalReal(StringRef name) const {
  auto attribute = composite->getAttrOfType<FloatAttr>(name);
  return attribute ? std::optional(attribute.getValueAsDouble()) : std::nullopt;
}

StringRef Expansion::choice(StringRef name, ArrayRef<StringRef> choices) {
  StringRef given = composite->getAttrOfType<StringAttr>(name).getValue();
  check(llvm::is_contained(choices, given), "unknown " + name + " \"" + given + "\"");
  return given;
}

int64_t Expansion::axisIn(int64_t axis, int64_t rank) {
  if (!check(axis >= -rank && axis < rank,
             "axis " + Twine(axis) + " is out of range for rank " + Twine(rank)))
    return 0;
  return axis < 0 ? axis + rank : axis;
}

SmallVector<int64_t> Expansion::axesIn(int64_t rank) {
  SmallVector<int64_t> axes;
  for (int64_t given : integersAttribute(composite, "axes")) {
    int64_t axis = axisIn(given, rank);
    check(!llvm::is_contained(axes, axis), "axis " + Twine(axis) + " is given twice");
    axes.push_back(axis);
  }
  return axes.empty() ? axesFrom(0, rank) : axes;
}

Type Expansion::typeOr(StringRef name, Type fallback) {
  if (!flag(name))
    return fallback;
  Type type = elementTypeNumbered(intOf(name), builder.getContext());
  bool usable = check(type && isComputable(type),
                      name + " " + Twine(intOf(name)) + " is not a supported element type");
  return usable ? type : fallback;
}

SmallVector<NamedAttribute> Expansion::inherited(ArrayRef<StringRef> names) const {
  SmallVector<NamedAttribute> attributes;
  for (StringRef name : names)
    if (Attribute value = composite->getAttr(name))
      attributes.emplace_back(name, value);
  return attributes;
}

Exprs Expansion::giveUp() {
  rejected = true;
  return {};
}

bool Expansion::check(bool condition, const Twine &message) {
  if (!condition && !failed()) {
    emitNodeError(composite) << message;
    rejected = true;
  }
  return !failed();
}

bool Expansion::checkRank(const Expr &tensor, StringRef name, int64_t lowest, int64_t highest) {
  return check(!tensor || (tensor.rank() >= lowest && tensor.rank() <= highest),
               name + " cannot have rank " + Twine(tensor.rank()));
}

bool Expansion::require(Size condition, const Twine &message) {
  if (condition.constant() || failed())
    return check(condition != 0, message);
  requireEach(wrap(sizes(condition, RankedTensorType::get({}, builder.getI1Type()))), message);
  return !failed();
}

bool Expansion::requireShape(const Expr &tensor, StringRef name, ArrayRef<Size> shape) {
  Size fits = tensor.rank() == std::ssize(shape);
  for (auto [size, wanted] : llvm::zip(tensor.shape(), shape))
    fits = both(fits, isEqual(size, wanted));
  return require(tensor ? fits : 1, name + " must have the shape " + toString(shape) + ", not " +
                                        toString(tensor.shape()));
}

bool Expansion::requireBroadcastTo(const Expr &tensor, StringRef name, ArrayRef<Size> shape) {
  Size fits = tensor.rank() <= std::ssize(shape);
  for (auto [size, wanted] : llvm::zip(llvm::reverse(tensor.shape()), llvm::reverse(shape)))
    fits = both(fits, either(isEqual(size, wanted), isEqual(size, 1)));
  return require(fits, name + " must broadcast to " + toString(shape) + ", but has the shape " +
                           toString(tensor.shape()));
}

void Expansion::requireEach(const Expr &conditions, const Twine &message) {
  create("Require", Value(conditions), stringAttr("message", message.str()), 0);
}

Size Expansion::divide(Size a, Size b, const Twine &message) {
  Size quotient = floorDiv(a, b);
  return require(both(isLess(0, b), isEqual(quotient * b, a)), message) ? quotient : 1;
}

std::optional<Shape> Expansion::elements(const Expr &tensor) {
  if (std::optional<ArrayRef<Size>> small = shapes.elementsOf(tensor))
    return Shape(*small);
  if (!check(tensor.type().isSignlessInteger(), "sizes and positions must be integers"))
    return std::nullopt;
  ElementsAttr constant = constantOf(tensor);
  if (!constant || tensor.type() != i64)
    return std::nullopt;
  ConstantBytes bytes(constant);
  ArrayRef<int64_t> values = bytes.as<int64_t>();
  return bytes ? std::optional(Shape(values.begin(), values.end())) : std::nullopt;
}

Size Expansion::single(const Expr &tensor) {
  std::optional<ArrayRef<Size>> values = shapes.elementsOf(tensor.cast(i64).reshape({}));
  return values && !failed() ? values->front() : 1;
}

Expr Expansion::wrap(Value value) { return {*this, isAbsent(value) ? Value() : value}; }

Expr Expansion::integer(Size value) { return wrap(sizes(value, RankedTensorType::get({}, i64))); }

Expr Expansion::iota(Size count) {
  require(isLessEqual(0, count), "a size is negative");
  return integer(0).apply("Range", {count, 1});
}

Exprs Expansion::loop(Size count, ArrayRef<Expr> initial,
                      function_ref<Exprs(Expr step, Exprs carried)> body,
                      ArrayRef<int64_t> joined) {
  OperationState state(location, "onnx.Loop");
  if (!joined.empty())
    state.addAttributes(intsAttr("joined", joined));
  state.addOperands({Value(integer(count)), none()});
  {
    OpBuilder::InsertionGuard guard(builder);
    Block *block = builder.createBlock(state.addRegion());
    auto addArgument = [&](ArrayRef<Size> shape, Type element) {
      Value argument = block->addArgument(UnrankedTensorType::get(element), location);
      (void)shapes.set(argument, shape, element);
      return wrap(argument);
    };
    Expr step = addArgument({}, i64);
    SmallVector<Value> yielded{addArgument({}, builder.getI1Type())};
    Exprs carried;
    for (const Expr &value : initial) {
      state.addOperands(Value(value));
      carried.push_back(addArgument(value.shape(), value.type()));
    }
    for (const Expr &value : body(step, carried)) {
      yielded.push_back(value);
      state.addTypes(UnrankedTensorType::get(value.type()));
    }
    YieldOp::create(builder, location, yielded);
  }
  Operation *made = builder.create(state);
  if (!failed() && mlir::failed(shapes.infer(made)))
    rejected = true;
  shapes.refineTypes(made);
  return llvm::map_to_vector<2>(made->getResults(), [&](Value result) { return wrap(result); });
}

SmallVector<int64_t> axesFrom(int64_t begin, int64_t end) {
  return llvm::to_vector(llvm::seq(begin, std::max(begin, end)));
}

} // namespace stairwell::onnx
