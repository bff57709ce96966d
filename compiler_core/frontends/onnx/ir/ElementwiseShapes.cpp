#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/sizes/SizeForm.h"

#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/support/ir/Weights.h"
#include <numeric>

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// Longer chains of arithmetic are left to run time.
constexpr unsigned heaviestFormula = 256;

using Combine = Size (*)(Size, Size);

Size truncatedQuotient(Size a, Size b) {
  Size sameSign = isEqual(isLessEqual(0, a), isLessEqual(0, b));
  return select(sameSign, floorDiv(a, b), ceilDiv(a, b));
}

const llvm::StringMap<Combine> &binaryRules() {
  static const llvm::StringMap<Combine> rules{
      {"Add", [](Size a, Size b) { return a + b; }},
      {"Sum", [](Size a, Size b) { return a + b; }},
      {"Sub", [](Size a, Size b) { return a - b; }},
      {"Mul", [](Size a, Size b) { return a * b; }},
      {"Div", truncatedQuotient},
      {"Min", minOf},
      {"Max", maxOf},
      {"Equal", isEqual},
      {"Less", isLess},
      {"LessOrEqual", isLessEqual},
      {"Greater", [](Size a, Size b) { return isLess(b, a); }},
      {"GreaterOrEqual", [](Size a, Size b) { return isLessEqual(b, a); }}};
  return rules;
}

/// What the op makes of symbolic integers, for the ops that shape arithmetic uses.
std::optional<Size> evaluate(Operation *op, ArrayRef<Size> x, Type type) {
  StringRef name = op->getName().stripDialect();
  // Huge constants are common as limits, but arithmetic on them may wrap around.
  auto isHuge = [](Size size) {
    return size.constantPart() > largestSize || size.constantPart() < -largestSize;
  };
  if (!constantsOf(x) && llvm::any_of(x, isHuge) &&
      llvm::is_contained({"Add", "Sum", "Sub", "Mul", "Div", "Mod"}, name))
    return std::nullopt;
  if (Combine combine = binaryRules().lookup(name))
    return std::accumulate(x.begin() + 1, x.end(), x[0], combine);
  if (name == "Cast")
    return x[0];
  if (name == "Where")
    return select(x[0], x[1], x[2]);
  if (name == "Neg")
    return 0 - x[0];
  if (name == "Abs")
    return select(isLessEqual(0, x[0]), x[0], 0 - x[0]);
  if (name == "Not")
    return isNot(x[0]);
  if (name == "Mod") {
    bool truncates = op->getAttrOfType<IntegerAttr>("fmod").getSInt() != 0;
    Size quotient = truncates ? truncatedQuotient(x[0], x[1]) : floorDiv(x[0], x[1]);
    return select(isEqual(x[1], 0), 0, x[0] - quotient * x[1]);
  }
  if (type.isInteger(1) && (name == "And" || name == "Or"))
    return name == "And" ? both(x[0], x[1]) : either(x[0], x[1]);
  return std::nullopt;
}

void inferContents(Operation *op, Shapes &shapes) {
  Value result = op->getResult(0);
  std::optional<SmallVector<int64_t>> extents = constantsOf(shapes.shapeOf(result));
  int64_t count = product(shapes.shapeOf(result)).extent();
  if (!extents || count > Shapes::largestContents)
    return;
  Shape contents;
  for (int64_t position = 0; position < count; ++position) {
    Shape elements;
    for (Value operand : op->getOperands()) {
      std::optional<ArrayRef<Size>> known = shapes.contentsOf(operand);
      if (!known)
        return;
      uint64_t source = Strides::broadcast(extentsOf(shapes.shapeOf(operand)), extents->size())
                            .locate(position, *extents);
      // The simplifications assume that nothing wraps around, which data may make it do.
      if (source >= known->size() || ancestryOf((*known)[source]).readsElements)
        return;
      elements.push_back((*known)[source]);
    }
    std::optional<Size> element = evaluate(op, elements, shapes.elementTypeOf(result));
    if (!element || ancestryOf(*element).weight > heaviestFormula)
      return;
    contents.push_back(*element);
  }
  shapes.setContents(result, contents);
}

LogicalResult checkChoice(Operation *op, Shapes &shapes, StringRef name,
                          ArrayRef<StringRef> choices) {
  auto given = op->getAttrOfType<StringAttr>(name);
  if (given && !llvm::is_contained(choices, given.getValue()))
    return shapes.fail() << "unknown " << name << " " << given;
  return success();
}

FailureOr<Type> resultElementType(Operation *op, Shapes &shapes, Accepts accepts) {
  StringRef name = op->getName().stripDialect();
  ValueRange alike = op->getOperands();
  if (name == "Where") {
    if (!shapes.elementTypeOf(alike.front()).isInteger(1))
      return shapes.fail() << "the condition must be of bools";
    alike = alike.drop_front();
  } else if (name == "Pow") {
    if (failed(shapes.checkTypes(alike.drop_front(), accepts)))
      return failure();
    alike = alike.drop_back();
  }
  if (failed(shapes.checkTypes(alike, accepts)))
    return failure();

  if (name == "Clip")
    for (Value bound : alike.drop_front())
      shapes.require(isEqual(product(shapes.shapeOf(bound)), 1), "a bound is not a single value");
  if (name == "BitCast") {
    Type from = shapes.elementTypeOf(alike.front());
    Type to = op->getAttrOfType<TypeAttr>("to").getValue();
    if (!isComputable(to) || elementBytes(from) != elementBytes(to) ||
        from.isInteger(4) != to.isInteger(4))
      return shapes.fail() << "cannot read " << from << " as " << to;
    return to;
  }
  if (name == "Cast") {
    auto to = op->getAttrOfType<TypeAttr>("to");
    if (!to || !(isa<IntegerType>(to.getValue()) || isComputable(to.getValue())))
      return shapes.fail() << "can only convert to bools, integers, and floats of 8 to 64 bits";
    return to.getValue();
  }
  if (llvm::is_contained(
          {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual", "IsInf", "IsNaN"}, name))
    return Type(IntegerType::get(op->getContext(), 1));
  return shapes.elementTypeOf(alike.front());
}

} // namespace

LogicalResult inferElementwise(Operation *op, Shapes &shapes, Accepts accepts) {
  FailureOr<Type> type = resultElementType(op, shapes, accepts);
  if (failed(type) || failed(checkChoice(op, shapes, "approximate", {"none", "tanh"})) ||
      failed(checkChoice(op, shapes, "direction", {"LEFT", "RIGHT"})))
    return failure();
  Shape shape;
  for (Value operand : op->getOperands())
    shape = shapes.broadcast(shape, shapes.shapeOf(operand));
  (void)shapes.set(op->getResult(0), shape, *type);
  if (type->isSignlessInteger() && !type->isInteger(4))
    inferContents(op, shapes);
  return success();
}

} // namespace stairwell::onnx
