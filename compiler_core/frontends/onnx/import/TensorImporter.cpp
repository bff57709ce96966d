#include "compiler_core/frontends/onnx/import/TensorImporter.h"

#include "compiler_core/frontends/onnx/import/ModelLimits.h"
#include "compiler_core/frontends/onnx/import/ValueTypes.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Weights.h"
#include "compiler_core/tensors/OnnxTensor.h"

#include "mlir/IR/AsmState.h"

using namespace mlir;
using llvm::Expected;

namespace stairwell {
namespace {

/// What an exported copy gets. In its own file a weight may start anywhere.
constexpr uint64_t statedAlignment = 64;

/// Whether a constant's bytes are those of its file, and enough to be worth leaving there.
bool staysInFile(RankedTensorType type, StringRef bytes) {
  return !type.getElementType().isInteger(1) && !type.getElementType().isInteger(4) &&
         std::ssize(bytes) > largestInlineConstantBytes &&
         std::ssize(bytes) == type.getNumElements() * elementBytes(type.getElementType());
}

ElementsAttr constantIn(std::shared_ptr<const void> file, StringRef bytes, RankedTensorType type,
                        StringRef name) {
  // The deleter does nothing but hold the file.
  AsmResourceBlob blob(
      ArrayRef(bytes.data(), bytes.size()), statedAlignment,
      [file = std::move(file)](void *, size_t, size_t) {}, /*dataIsMutable=*/false);
  return DenseResourceElementsAttr::get(type, blobKey(name), std::move(blob));
}

} // namespace

Expected<Attribute> TensorImporter::once(const google::protobuf::MessageLite &tensor,
                                         StringRef name, function_ref<Expected<Attribute>()> make) {
  if (Attribute known = imported.lookup(&tensor))
    return known;
  Expected<Attribute> made = make();
  if (!made)
    return withPlace("tensor '" + name + "'", made.takeError());
  return imported[&tensor] = *made;
}

Expected<Attribute> TensorImporter::import(const ::onnx::TensorProto &tensor, StringRef name) {
  return once(tensor, name, [&] { return importDense(tensor, name); });
}

Expected<Attribute> TensorImporter::import(const ::onnx::SparseTensorProto &tensor,
                                           StringRef name) {
  return once(tensor, name, [&] { return importSparse(tensor, name); });
}

Expected<RankedTensorType>
TensorImporter::typeOf(int64_t elementType, const google::protobuf::RepeatedField<int64_t> &sizes) {
  if (llvm::is_contained(sizes, -1))
    return badInput("it has the negative size -1");
  return checkedTensorType(elementType, ArrayRef(sizes.data(), sizes.size()), &context);
}

Expected<Attribute> TensorImporter::importDense(const ::onnx::TensorProto &tensor, StringRef name) {
  Expected<RankedTensorType> type = typeOf(tensor.data_type(), tensor.dims());
  if (!type)
    return type.takeError();
  if (!onnx::isComputable(type->getElementType()))
    return TypeAttr::get(*type);
  if (tensor.data_location() == ::onnx::TensorProto::EXTERNAL && type->getNumElements() > 0)
    return importExternal(tensor, *type, name);
  if (const StringRef raw = file.rawData.lookup(&tensor); !raw.empty()) {
    if (staysInFile(*type, raw))
      return constantIn(file.bytes, raw, *type, name);
    ::onnx::TensorProto whole = tensor;
    whole.set_raw_data(raw.str());
    return importDense(whole, name);
  }
  if (llvm::Error error = checkOnnxData(tensor).takeError())
    return error;
  return makeConstant(*type, name,
                      [&](MutableArrayRef<char> bytes) { decodeOnnxData(tensor, bytes); });
}

Expected<Attribute> TensorImporter::importExternal(const ::onnx::TensorProto &tensor,
                                                   RankedTensorType type, StringRef name) {
  int64_t size = type.getNumElements() * elementBytes(type.getElementType());
  bool isPacked = type.getElementType().isInteger(4);
  Expected<ExternalData::Range> range =
      externalData.find(tensor, isPacked ? llvm::divideCeil(size, 2) : size);
  if (!range)
    return range.takeError();
  if (isPacked)
    return makeConstant(type, name, [&](MutableArrayRef<char> bytes) {
      unpackNibbles({range->bytes.data(), range->bytes.size()}, bytes);
    });
  bool isBool = type.getElementType().isInteger(1);
  if (!staysInFile(type, range->bytes))
    return makeConstant(type, name, [&](MutableArrayRef<char> bytes) {
      if (isBool)
        llvm::transform(range->bytes, bytes.begin(), [](char byte) { return byte != 0; });
      else
        llvm::copy(range->bytes, bytes.begin());
    });
  const ElementsAttr constant = constantIn(range->file, range->bytes, type, name);
  mappedWeights.push_back(
      {constantName(constant).str(), range->file->path, range->offset, range->bytes.size()});
  return constant;
}

Expected<Attribute> TensorImporter::importSparse(const ::onnx::SparseTensorProto &tensor,
                                                 StringRef name) {
  Expected<RankedTensorType> type = typeOf(tensor.values().data_type(), tensor.dims());
  if (!type)
    return type.takeError();
  if (!onnx::isComputable(type->getElementType()))
    return TypeAttr::get(*type);
  if ((sparseElements += type->getNumElements()) > limits::sparseTensorElements)
    return badInput(
        "the sparse tensors have too many elements; the limit is 2^28 for all together");
  if (tensor.indices().data_type() != ::onnx::TensorProto::INT64)
    return badInput("its indices are not int64");
  Expected<Attribute> values = importDense(tensor.values(), "values");
  if (!values)
    return values;
  Expected<Attribute> indices = importDense(tensor.indices(), "indices");
  if (!indices)
    return indices;

  // An index is either a row-major position or one coordinate for each axis.
  SmallVector<int64_t> sizes(type->getShape());
  if (tensor.indices().dims_size() == 1)
    sizes = {type->getNumElements()};
  ConstantBytes indexBytes(cast<ElementsAttr>(*indices));
  ArrayRef<int64_t> coordinates = indexBytes.as<int64_t>();
  std::vector<int64_t> positions(cast<ElementsAttr>(*values).getNumElements());
  if (coordinates.size() != positions.size() * sizes.size())
    return badInput("its indices do not match its {0} values", positions.size());
  for (auto [index, coordinate] : llvm::enumerate(coordinates)) {
    int64_t size = sizes[index % sizes.size()];
    if (coordinate < 0 || coordinate >= size)
      return badInput("its index {0} is out of range", coordinate);
    int64_t &position = positions[index / sizes.size()];
    position = position * size + coordinate;
  }
  ConstantBytes valueBytes(cast<ElementsAttr>(*values));
  int64_t width = elementBytes(type->getElementType());
  return makeConstant(*type, name, [&](MutableArrayRef<char> bytes) {
    for (auto [index, position] : llvm::enumerate(positions))
      llvm::copy(valueBytes.as().slice(index * width, width), &bytes[position * width]);
  });
}

} // namespace stairwell
