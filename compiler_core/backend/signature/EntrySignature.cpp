#include "compiler_core/backend/signature/EntrySignature.h"

#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/SizeNames.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace stairwell {

records::ElementType recordedType(Type type, bool isUnsigned) {
  using namespace records;
  if (type.isIndex())
    return INT64;
  if (!type.isInteger())
    return type.isF32()                    ? FLOAT32
           : type.isF64()                  ? FLOAT64
           : type.isF16()                  ? FLOAT16
           : type.isBF16()                 ? BFLOAT16
           : isa<Float8E4M3FNType>(type)   ? FLOAT8_E4M3FN
           : isa<Float8E4M3FNUZType>(type) ? FLOAT8_E4M3FNUZ
           : isa<Float8E5M2Type>(type)     ? FLOAT8_E5M2
           : isa<Float8E5M2FNUZType>(type) ? FLOAT8_E5M2FNUZ
                                           : UNDEFINED;
  isUnsigned |= type.isUnsignedInteger();
  switch (type.getIntOrFloatBitWidth()) {
  case 1:
    return BOOL;
  case 4:
    return isUnsigned ? UINT4 : INT4;
  case 8:
    return isUnsigned ? UINT8 : INT8;
  case 16:
    return isUnsigned ? UINT16 : INT16;
  case 32:
    return isUnsigned ? UINT32 : INT32;
  case 64:
    return isUnsigned ? UINT64 : INT64;
  default:
    return UNDEFINED;
  }
}

namespace {

constexpr StringLiteral signatureAttrName = "krnl.signature";

using Specs = google::protobuf::RepeatedPtrField<records::TensorSpec>;

llvm::Error addSpec(Specs &specs, StringRef role, Type type, DictionaryAttr attributes) {
  if (!attributes)
    attributes = DictionaryAttr::get(type.getContext());
  auto name = attributes.getAs<StringAttr>("onnx.name");
  records::TensorSpec &spec = *specs.Add();
  spec.set_name(name ? name.str() : (role + "_" + Twine(specs.size() - 1)).str());

  bool ranked = isa<RankedTensorType, MemRefType>(type);
  // Shape inference has yet to give such a tensor its rank.
  bool unranked = isa<UnrankedTensorType>(type);
  Type element = ranked || unranked ? getElementTypeOrSelf(type) : type;
  auto held = attributes.getAs<TypeAttr>(krnl::holdsAttrName);
  spec.set_type(recordedType(
      held && element.isInteger(8) && isSmall(held.getValue()) ? held.getValue() : element,
      attributes.contains(krnl::unsignedAttrName)));
  if (spec.type() == records::UNDEFINED)
    return llvm::createStringError(
        llvm::formatv("{0} '{1}' has the type {2}, which cannot be passed to or from a run", role,
                      spec.name(), type));
  spec.set_unranked(unranked);
  if (!ranked)
    return llvm::Error::success();
  auto names = sizeNames(attributes.getAs<StringAttr>("onnx.dim_params"));
  for (auto [axis, size] : llvm::enumerate(cast<ShapedType>(type).getShape())) {
    spec.add_shape(ShapedType::isDynamic(size) ? -1 : size);
    spec.add_size_names(ShapedType::isDynamic(size) ? names.lookup(axis).str() : "");
  }
  return llvm::Error::success();
}

ArrayAttr asAttribute(const Specs &specs, Builder builder) {
  return builder.getArrayAttr(llvm::map_to_vector(specs, [&](const auto &spec) -> Attribute {
    SmallVector<StringRef> names(spec.size_names().begin(), spec.size_names().end());
    return builder.getDictionaryAttr(
        {{"name", builder.getStringAttr(spec.name())},
         {"type", builder.getStringAttr(records::ElementType_Name(spec.type()))},
         {"shape", builder.getDenseI64ArrayAttr(llvm::to_vector(spec.shape()))},
         {"size_names", builder.getStrArrayAttr(names)}});
  }));
}

bool readSpec(Attribute attribute, records::TensorSpec &spec) {
  auto fields = dyn_cast<DictionaryAttr>(attribute);
  if (!fields)
    return false;
  auto name = fields.getAs<StringAttr>("name"), typeName = fields.getAs<StringAttr>("type");
  auto shape = fields.getAs<DenseI64ArrayAttr>("shape");
  auto names = fields.getAs<ArrayAttr>("size_names");
  records::ElementType type{};
  if (!name || !typeName || !shape || !names ||
      !records::ElementType_Parse(typeName.str(), &type) || type == records::UNDEFINED ||
      !llvm::all_of(names, llvm::IsaPred<StringAttr>) || std::ssize(names) != shape.size())
    return false;
  spec.set_name(name.str());
  spec.set_type(type);
  for (auto [size, sizeName] : llvm::zip(shape.asArrayRef(), names.getAsValueRange<StringAttr>())) {
    spec.add_shape(size);
    spec.add_size_names(sizeName.str());
  }
  return true;
}

bool readSpecs(ArrayAttr all, Specs &specs) {
  return all && llvm::all_of(all, [&](Attribute one) { return readSpec(one, *specs.Add()); });
}

} // namespace

llvm::Error addInput(records::Signature &signature, Type type, DictionaryAttr attributes) {
  return addSpec(*signature.mutable_inputs(), "input", type, attributes);
}

llvm::Expected<records::Signature> entrySignatureOf(func::FuncOp function) {
  records::Signature signature;
  signature.set_function(function.getName().str());
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes())) {
    if (position + 1 == function.getNumArguments() &&
        function.getArgAttr(position, krnl::poolAttrName))
      break;
    if (llvm::Error error = addInput(signature, type, function.getArgAttrDict(position)))
      return error;
  }
  for (auto [position, type] : llvm::enumerate(function.getResultTypes()))
    if (llvm::Error error = addSpec(*signature.mutable_outputs(), "output", type,
                                    function.getResultAttrDict(position)))
      return error;
  if (function.getNumResults() == 0)
    for (unsigned position : writtenArguments(function))
      llvm::cantFail(addSpec(*signature.mutable_outputs(), "output",
                             function.getArgumentTypes()[position],
                             function.getArgAttrDict(position)));
  return signature;
}

void attachSignature(Operation *entryPoint, const records::Signature &signature) {
  Builder builder(entryPoint);
  entryPoint->setAttr(
      signatureAttrName,
      builder.getDictionaryAttr({{"function", builder.getStringAttr(signature.function())},
                                 {"inputs", asAttribute(signature.inputs(), builder)},
                                 {"outputs", asAttribute(signature.outputs(), builder)}}));
}

std::optional<records::Signature> attachedSignature(ModuleOp module) {
  Operation *entryPoint = module.lookupSymbol(entryPointName);
  auto fields = entryPoint ? entryPoint->getAttrOfType<DictionaryAttr>(signatureAttrName) : nullptr;
  auto function = fields ? fields.getAs<StringAttr>("function") : nullptr;
  records::Signature signature;
  if (!function || !readSpecs(fields.getAs<ArrayAttr>("inputs"), *signature.mutable_inputs()) ||
      !readSpecs(fields.getAs<ArrayAttr>("outputs"), *signature.mutable_outputs()))
    return std::nullopt;
  signature.set_function(function.str());
  return signature;
}

} // namespace stairwell
