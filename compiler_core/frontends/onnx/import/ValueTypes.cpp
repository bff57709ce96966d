#include "compiler_core/frontends/onnx/import/ValueTypes.h"

#include "compiler_core/frontends/onnx/import/ModelLimits.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using llvm::Expected;
using llvm::is_contained;

namespace stairwell {
namespace {

Expected<Type> checkedElementType(int64_t number, MLIRContext *context) {
  if (Type type = onnx::elementTypeNumbered(number, context))
    return type;
  return badInput("its element type, number {0}, is not one of ONNX's", number);
}

template <typename Container>
Expected<Type> containerOf(const ::onnx::TypeProto &element, MLIRContext *context) {
  Expected<Type> type = importType(element, context);
  return type ? Container::get(context, *type) : std::move(type);
}

bool isAnyOf(StringRef op, std::initializer_list<StringRef> ops) { return is_contained(ops, op); }

/// An element type that an attribute asks for.
Type statedElementType(const OperationState &node) {
  for (StringRef name : {"to", "dtype", "output_dtype", "output_datatype"})
    if (auto number = dyn_cast_if_present<IntegerAttr>(node.attributes.get(name)))
      return onnx::elementTypeNumbered(number.getValue().getSExtValue(), node.getContext());
  Attribute value = node.attributes.get("value");
  if (auto elements = dyn_cast_if_present<ElementsAttr>(value))
    return elements.getElementType();
  if (auto type = dyn_cast_if_present<TypeAttr>(value))
    return onnx::innermostType(type.getValue());
  return {};
}

Type resultElementType(const OperationState &node, unsigned index) {
  StringRef op = node.name.stripDialect();
  Builder b(node.getContext());
  auto operand = [&](unsigned position, Type fallback) {
    bool present = position < node.operands.size() &&
                   !isa<NoneType, onnx::OptType>(node.operands[position].getType());
    return present ? onnx::innermostType(node.operands[position].getType()) : fallback;
  };
  Type f32 = b.getF32Type();
  Type byte = b.getIntegerType(8, false);

  if (Type stated = statedElementType(node))
    return stated;
  if (isAnyOf(op,
              {"Equal", "Greater", "GreaterOrEqual", "IsInf", "IsNaN", "Less", "LessOrEqual"}) ||
      (op == "Dropout" && index == 1))
    return b.getI1Type();
  if (isAnyOf(op, {"ArgMax", "ArgMin", "NonMaxSuppression", "NonZero", "SequenceLength", "Shape",
                   "Size"}) ||
      (isAnyOf(op, {"MaxPool", "TopK", "Unique"}) && index > 0))
    return b.getI64Type();
  if (isAnyOf(op, {"ConvInteger", "MatMulInteger", "Multinomial"}))
    return b.getI32Type();
  if (isAnyOf(op, {"BlackmanWindow", "ConstantOfShape", "HammingWindow", "HannWindow",
                   "MelWeightMatrix"}) ||
      (op == "LayerNormalization" && index > 0))
    return f32;
  if (isAnyOf(op, {"CastLike", "DequantizeLinear", "RMSNormalization", "SequenceInsert",
                   "SimplifiedLayerNormalization", "Where"}))
    return operand(1, f32);
  if (isAnyOf(op, {"OneHot", "QuantizeLinear"}))
    return operand(2, byte);
  if (isAnyOf(op, {"QLinearConv", "QLinearMatMul"}))
    return operand(7, byte);
  if (op == "DynamicQuantizeLinear")
    return index == 1 ? f32 : byte;
  return operand(0, f32);
}

} // namespace

Expected<RankedTensorType> checkedTensorType(int64_t elementType, ArrayRef<int64_t> sizes,
                                             MLIRContext *context) {
  Expected<Type> element = checkedElementType(elementType, context);
  if (!element)
    return element.takeError();
  if (std::ssize(sizes) > limits::rank)
    return badInput("its rank, {0}, is over the limit of {1}", sizes.size(), limits::rank);
  SmallVector<int64_t> shape;
  int64_t count = 1;
  for (int64_t size : sizes) {
    if (size < -1)
      return badInput("it has the negative size {0}", size);
    if (llvm::MulOverflow(count, std::max<int64_t>(size, 1), count) ||
        count > limits::tensorElements)
      return badInput("its sizes [{0}] make too many elements; the limit is 2^48",
                      llvm::make_range(sizes.begin(), sizes.end()));
    shape.push_back(size < 0 ? ShapedType::kDynamic : size);
  }
  return RankedTensorType::get(shape, *element);
}

Expected<Type> importType(const ::onnx::TypeProto &type, MLIRContext *context) {
  if (type.has_sequence_type())
    return containerOf<onnx::SeqType>(type.sequence_type().elem_type(), context);
  if (type.has_optional_type())
    return containerOf<onnx::OptType>(type.optional_type().elem_type(), context);
  if (type.has_map_type() || type.has_sparse_tensor_type())
    return badInput("it is a map or a sparse tensor, which are not supported");
  if (!type.has_tensor_type())
    return badInput("it has no type");
  SmallVector<int64_t> sizes;
  for (const auto &size : type.tensor_type().shape().dim())
    sizes.push_back(size.has_dim_value() ? size.dim_value() : -1);
  auto tensor = checkedTensorType(type.tensor_type().elem_type(), sizes, context);
  if (!tensor)
    return tensor.takeError();
  return type.tensor_type().has_shape() ? *tensor : unranked(*tensor);
}

DictionaryAttr namesOf(const ::onnx::ValueInfoProto &value, MLIRContext *context) {
  SmallVector<std::string> named;
  for (auto [axis, size] : llvm::enumerate(value.type().tensor_type().shape().dim())) {
    std::string name = size.dim_param();
    // Converters write these for any unknown size, so they do not say that two are equal.
    if (isAnyOf(name, {"", "?", "None", "-1"}))
      continue;
    llvm::replace(name, ',', ';');
    named.push_back(std::to_string(axis) + ":" + name);
  }
  Builder b(context);
  NamedAttrList attributes;
  attributes.set("onnx.name", b.getStringAttr(value.name()));
  if (!named.empty())
    attributes.set("onnx.dim_params", b.getStringAttr(llvm::join(named, ",")));
  return attributes.getDictionary(context);
}

Type unranked(Type type) {
  if (auto sequence = dyn_cast<onnx::SeqType>(type))
    return onnx::SeqType::get(type.getContext(), unranked(sequence.getElementType()));
  auto tensor = dyn_cast<TensorType>(type);
  return tensor ? UnrankedTensorType::get(tensor.getElementType()) : type;
}

Type resultTypeOf(const OperationState &node, unsigned index) {
  StringRef op = node.name.stripDialect();
  Type type = UnrankedTensorType::get(resultElementType(node, index));
  // A Loop's body yields its condition first.
  unsigned position = index + (op == "Loop");
  bool mayBeAbsent = false;
  for (const std::unique_ptr<Region> &region : llvm::reverse(node.regions)) {
    TypeRange yielded = region->front().back().getOperandTypes();
    if (position >= yielded.size())
      continue;
    if (isa<NoneType>(yielded[position]))
      mayBeAbsent = true;
    else
      type = unranked(yielded[position]);
  }
  if (mayBeAbsent)
    return onnx::OptType::get(node.getContext(), type);
  if (isAnyOf(op, {"SequenceConstruct", "SequenceEmpty", "SequenceErase", "SequenceInsert",
                   "SequenceMap", "SplitToSequence"}))
    return onnx::SeqType::get(node.getContext(), type);
  return type;
}

} // namespace stairwell
