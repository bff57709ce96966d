#include "compiler_core/frontends/onnx/import/PendingOp.h"

#include "compiler_core/frontends/onnx/import/Opsets.h"
#include "compiler_core/frontends/onnx/ir/GraphOps.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Integers are si64, but i64 in lists, and floats are f32.
Attribute normalized(Attribute attribute, Builder &b, bool inList) {
  if (auto integer = dyn_cast<IntegerAttr>(attribute)) {
    APInt value = integer.getValue();
    return IntegerAttr::get(inList ? b.getI64Type() : b.getIntegerType(64, true),
                            value.getBitWidth() == 1 ? value.zext(64) : value.sextOrTrunc(64));
  }
  if (auto number = dyn_cast<FloatAttr>(attribute))
    return b.getF32FloatAttr(static_cast<float>(number.getValueAsDouble()));
  if (auto list = dyn_cast<ArrayAttr>(attribute))
    return b.getArrayAttr(
        llvm::map_to_vector(list, [&](Attribute item) { return normalized(item, b, true); }));
  return attribute;
}

/// One that tools add for themselves, and that cannot change what the op means.
bool isAnnotation(StringRef name) {
  return name.contains('.') || name.starts_with("onnx_") || name.starts_with("_");
}

/// Runtimes disagree on what values other than 0 and 1 mean for these.
bool isFlag(StringRef name) {
  static constexpr StringLiteral flags[] = {"align_corners",
                                            "allowzero",
                                            "antialias",
                                            "ceil_mode",
                                            "center_point_box",
                                            "count_include_pad",
                                            "exclude_outside",
                                            "exclusive",
                                            "fmod",
                                            "input_forget",
                                            "interleaved",
                                            "is_causal",
                                            "keepdims",
                                            "largest",
                                            "layout",
                                            "new_axis",
                                            "noop_with_empty_axes",
                                            "reverse",
                                            "select_last_index",
                                            "sorted",
                                            "storage_order"};
  return llvm::is_contained(flags, name);
}

} // namespace

PendingOp::PendingOp(OpBuilder &builder, OperationState &state, int64_t opset)
    : builder(builder), state(state), opset(opset) {
  for (NamedAttribute attribute : llvm::to_vector(state.attributes))
    if (!isAnnotation(attribute.getName()))
      state.attributes.set(attribute.getName(), normalized(attribute.getValue(), builder, false));
}

void PendingOp::rename(StringRef opType) {
  state.name = OperationName(("onnx." + opType).str(), builder.getContext());
}

Value PendingOp::operand(unsigned index) const {
  bool present = index < state.operands.size() && !onnx::isAbsent(state.operands[index]);
  return present ? state.operands[index] : Value();
}

void PendingOp::setOperand(unsigned index, Value value) {
  state.operands.resize(std::max<size_t>(state.operands.size(), index + 1));
  state.operands[index] = value;
}

bool PendingOp::hasResult(unsigned index) const {
  return index < state.types.size() && !isa<NoneType>(state.types[index]);
}

std::optional<int64_t> PendingOp::takeInteger(StringRef name) {
  auto integer = take<IntegerAttr>(name);
  return integer ? std::optional(integer.getSInt()) : std::nullopt;
}

Value PendingOp::takeAsConstant(StringRef name) {
  if (std::optional<int64_t> integer = takeInteger(name))
    return constant(
        DenseElementsAttr::get(RankedTensorType::get({}, builder.getI64Type()), *integer));
  if (auto number = take<FloatAttr>(name))
    return constant(DenseElementsAttr::get(RankedTensorType::get({}, number.getType()), number));
  if (auto tensor = take<ElementsAttr>(name))
    return constant(tensor);
  auto list = dyn_cast_if_present<ArrayAttr>(state.attributes.get(name));
  if (!list)
    return {};
  bool whole = llvm::all_of(list, llvm::IsaPred<IntegerAttr>);
  if (!whole && !llvm::all_of(list, llvm::IsaPred<FloatAttr>))
    return {};
  state.attributes.erase(name);
  bool floats = list.empty() ? name == "value_floats" : !whole;
  Type element = floats ? Type(builder.getF32Type()) : builder.getI64Type();
  auto type = RankedTensorType::get({static_cast<int64_t>(list.size())}, element);
  return constant(DenseElementsAttr::get(type, list.getValue()));
}

void PendingOp::moveToOperand(StringRef name, unsigned index) {
  if (Value value = takeAsConstant(name))
    setOperand(index, value);
}

void PendingOp::setText(StringRef name, StringRef text) {
  state.attributes.set(name, builder.getStringAttr(text));
}

NamedAttribute PendingOp::integerAttribute(StringRef name, int64_t value) {
  return builder.getNamedAttr(name, IntegerAttr::get(builder.getIntegerType(64, true), value));
}

Value PendingOp::constant(ElementsAttr value) {
  return onnx::ConstantOp::create(builder, state.location, TypeRange(value.getType()), ValueRange(),
                                  builder.getNamedAttr("value", value));
}

Value PendingOp::integers(ArrayRef<int64_t> values) {
  return constant(builder.getI64TensorAttr(values));
}

Value PendingOp::add(StringRef opType, ValueRange operands, ArrayRef<NamedAttribute> attributes,
                     Type element) {
  Type type =
      UnrankedTensorType::get(element ? element : onnx::innermostType(operands[0].getType()));
  return builder
      .create(state.location, builder.getStringAttr("onnx." + opType), operands, type, attributes)
      ->getResult(0);
}

Value PendingOp::shapeOf(Value tensor) { return add("Shape", tensor, {}, builder.getI64Type()); }

Value PendingOp::reshape(Value tensor, Value shape) {
  return add("Reshape", {tensor, shape}, integerAttribute("allowzero", 1));
}

FailureOr<PendingOp::Values> PendingOp::finish() {
  std::optional<onnx::Signature> signature = onnx::signatureOf(state.name);
  if (!signature)
    return finishAsCustom();
  auto isUnknown = [&](NamedAttribute attribute) {
    return type() != "Custom" && !isAnnotation(attribute.getName()) &&
           !llvm::is_contained(state.name.getAttributeNames(), attribute.getName());
  };
  if (opset > newestOpset && llvm::any_of(state.attributes, isUnknown))
    return finishAsCustom();
  size_t resultCount = state.types.size();
  state.operands.resize(std::max<size_t>(state.operands.size(), signature->operands));
  for (Value &value : state.operands)
    if (!value)
      value = buildNoValue(builder, state.location);
  while (state.types.size() < signature->results)
    state.types.push_back(builder.getNoneType());

  NamedAttrList given = state.attributes;
  Operation *op = builder.create(state);
  for (NamedAttribute attribute : given) {
    StringRef name = attribute.getName();
    // MLIR drops an attribute of the wrong kind silently.
    bool isDropped = op->getAttr(name) != attribute.getValue();
    auto integer = dyn_cast<IntegerAttr>(attribute.getValue());
    if (isDropped || (type() != "Custom" && integer && isFlag(name) && integer.getValue().ugt(1)))
      return fail() << "the attribute '" << name << "' of " << type() << " cannot be "
                    << attribute.getValue();
    if (isUnknown(attribute))
      return fail() << type() << " has no attribute '" << name << "' in opset " << opset;
  }
  return Values(op->getResults().take_front(resultCount));
}

FailureOr<PendingOp::Values> PendingOp::finishAsCustom() {
  setText("function_name", type());
  if (opset > newestOpset)
    state.attributes.append(integerAttribute("onnx.opset", opset));
  rename("Custom");
  return finish();
}

} // namespace stairwell
