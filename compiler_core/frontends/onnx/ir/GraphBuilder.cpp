#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/sizes/SizeFormula.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {

GraphBuilder::GraphBuilder(Shapes &shapes, Operation *op)
    : GraphBuilder(shapes, OpBuilder(op), op->getLoc()) {}

GraphBuilder::GraphBuilder(Shapes &shapes, const OpBuilder &builder, Location location)
    : shapes(shapes), builder(builder), location(location) {}

Operation *GraphBuilder::insert(OperationState &state) { return infer(builder.create(state)); }

Operation *GraphBuilder::infer(Operation *made) {
  anyFailed |= mlir::failed(shapes.infer(made));
  shapes.refineTypes(made);
  return made;
}

Operation *GraphBuilder::create(OpName name, ArrayRef<Value> operands, Attributes attributes,
                                unsigned resultCount) {
  OperationState state(location, name.withDialect());
  Signature signature = signatureOf(state.name).value_or(Signature{});
  state.operands.assign(operands.begin(), operands.end());
  state.operands.resize(std::max<size_t>(operands.size(), signature.operands));
  // Where the rule cannot run, the first operand's element type is the best guess.
  Type element = operands.empty() || isAbsent(operands.front())
                     ? Type()
                     : shapes.elementTypeOf(operands.front());
  if (!element || !TensorType::isValidElementType(element))
    element = builder.getF32Type();
  Value absent;
  for (Value &operand : state.operands)
    if (!operand)
      operand = absent ? absent : absent = none();
  state.addAttributes(attributes);
  state.types.assign(resultCount, UnrankedTensorType::get(element));
  state.types.resize(std::max(resultCount, signature.results), builder.getNoneType());
  return insert(state);
}

Value GraphBuilder::op(OpName name, ArrayRef<Value> operands, Attributes attributes) {
  return create(name, operands, attributes, 1)->getResult(0);
}

NamedAttribute GraphBuilder::intAttr(StringRef name, int64_t value) {
  return builder.getNamedAttr(
      name, builder.getIntegerAttr(builder.getIntegerType(64, /*isSigned=*/true), value));
}

NamedAttribute GraphBuilder::intsAttr(StringRef name, ArrayRef<int64_t> values) {
  return builder.getNamedAttr(name, builder.getI64ArrayAttr(values));
}

NamedAttribute GraphBuilder::floatAttr(StringRef name, float value) {
  return builder.getNamedAttr(name, builder.getF32FloatAttr(value));
}

NamedAttribute GraphBuilder::stringAttr(StringRef name, StringRef value) {
  return builder.getNamedAttr(name, builder.getStringAttr(value));
}

Value GraphBuilder::none() {
  OperationState state(location, OpName("NoValue").withDialect());
  state.addAttribute("value", builder.getUnitAttr());
  state.addTypes(builder.getNoneType());
  return insert(state)->getResult(0);
}

Value GraphBuilder::constant(ElementsAttr value) {
  return op("Constant", {}, builder.getNamedAttr("value", value));
}

Value GraphBuilder::scalar(double value, Type elementType) {
  Attribute element;
  if (isa<FloatType>(elementType))
    element = builder.getFloatAttr(elementType, value);
  else
    element = builder.getIntegerAttr(
        elementType,
        llvm::APIntOps::RoundDoubleToAPInt(value, 64).trunc(elementType.getIntOrFloatBitWidth()));
  return constant(DenseElementsAttr::get(RankedTensorType::get({}, elementType), element));
}

Value GraphBuilder::integers(ArrayRef<int64_t> values) {
  return sizes(Shape(values.begin(), values.end()));
}

Value GraphBuilder::sizes(ArrayRef<Size> values, RankedTensorType type) {
  if (!type)
    type = RankedTensorType::get({std::ssize(values)}, builder.getI64Type());
  if (std::optional<SmallVector<int64_t>> constants = constantsOf(values)) {
    int64_t width = elementBytes(type.getElementType());
    return constant(makeConstant(type, "sizes", [&](MutableArrayRef<char> bytes) {
      for (auto [index, value] : llvm::enumerate(*constants))
        std::memcpy(&bytes[index * width], &value, width);
    }));
  }
  auto [state, texts] = withFormulas("Sizes", values, location);
  state.addAttribute("values", builder.getArrayAttr(texts));
  state.addTypes(type);
  return insert(state)->getResult(0);
}

Value GraphBuilder::reshape(Value tensor, ArrayRef<Size> shape) {
  if (shapes.hasRank(tensor) && shapes.shapeOf(tensor) == shape)
    return tensor;
  return op("Reshape", {tensor, sizes(shape)}, intAttr("allowzero", 1));
}

Value GraphBuilder::transpose(Value tensor, ArrayRef<int64_t> permutation) {
  return llvm::is_sorted(permutation) ? tensor
                                      : op("Transpose", tensor, intsAttr("perm", permutation));
}

Value GraphBuilder::cast(Value tensor, Type elementType) {
  if (shapes.elementTypeOf(tensor) == elementType)
    return tensor;
  NamedAttrList attributes(builder.getNamedAttr("to", TypeAttr::get(elementType)));
  if (elementType != arithmeticType(elementType))
    attributes.append(optionalRoundingAttrName, builder.getUnitAttr());
  return op("Cast", tensor, attributes.getAttrs());
}

void GraphBuilder::replace(Operation *op, ArrayRef<Value> values) {
  for (OpResult result : op->getResults()) {
    Value value =
        result.getResultNumber() < values.size() ? values[result.getResultNumber()] : Value();
    shapes.notifyReplaced(result, value);
    if (value)
      result.replaceAllUsesWith(value);
  }
  if (builder.getInsertionBlock() == op->getBlock() &&
      builder.getInsertionPoint() == op->getIterator())
    builder.setInsertionPointAfter(op);
  op->erase();
}

std::pair<OperationState, SmallVector<Attribute>> withFormulas(OpName name, ArrayRef<Size> sizes,
                                                               Location location) {
  Builder builder(location.getContext());
  auto attributes = [&](ArrayRef<std::string> texts) {
    return llvm::map_to_vector(
        texts, [&](StringRef text) -> Attribute { return builder.getStringAttr(text); });
  };
  SizeFormulas formulas = writeFormulas(sizes);
  OperationState state(location, name.withDialect());
  state.addOperands(formulas.sources);
  if (!formulas.parts.empty())
    state.addAttribute("parts", builder.getArrayAttr(attributes(formulas.parts)));
  return {std::move(state), attributes(formulas.values)};
}

} // namespace stairwell::onnx
