#include "compiler_core/tensors/OnnxTensor.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorSize.h"

#include <onnx/onnx_pb.h>

#include <cstring>

using namespace llvm;

namespace stairwell {
namespace {

using ::onnx::TensorProto;

records::ElementType typeOf(const TensorProto &proto) {
  return static_cast<records::ElementType>(proto.data_type());
}

ArrayRef<int64_t> dimsOf(const TensorProto &proto) {
  return {proto.dims().data(), static_cast<size_t>(proto.dims_size())};
}

bool isPacked(const TensorProto &proto) {
  return typeOf(proto) == records::INT4 || typeOf(proto) == records::UINT4;
}

/// Calls `visit` with the list that holds values of the tensor's type when they are not raw.
template <typename Visitor>
auto withTypedField(const TensorProto &proto, Visitor visit) {
  switch (typeOf(proto)) {
  case records::FLOAT32:
    return visit(proto.float_data());
  case records::FLOAT64:
    return visit(proto.double_data());
  case records::INT64:
    return visit(proto.int64_data());
  case records::UINT32:
  case records::UINT64:
    return visit(proto.uint64_data());
  default:
    return visit(proto.int32_data());
  }
}

} // namespace

Expected<int64_t> checkOnnxData(const TensorProto &proto) {
  int64_t size = elementSize(typeOf(proto));
  if (size == 0)
    return badInput("its element type, {0}, is not supported",
                    TensorProto::DataType_IsValid(proto.data_type())
                        ? TensorProto::DataType_Name(proto.data_type())
                        : "number " + std::to_string(proto.data_type()));
  Expected<int64_t> needed = checkedByteCount(typeOf(proto), dimsOf(proto));
  if (!needed)
    return needed;
  int64_t held = proto.raw_data().empty()
                     ? size * withTypedField(proto, [](const auto &field) { return field.size(); })
                     : std::ssize(proto.raw_data());
  int64_t stored = isPacked(proto) ? divideCeil(*needed, 2) : *needed;
  if (held != stored)
    return badInput("{0} {1} needs {2} bytes, and it holds {3}", typeName(typeOf(proto)),
                    shapeText(dimsOf(proto)), stored, held);
  return needed;
}

void unpackNibbles(ArrayRef<char> packed, MutableArrayRef<char> bytes) {
  for (size_t index = bytes.size(); index-- > 0;)
    bytes[index] = packed[index / 2] >> index % 2 * 4 & 0xF;
}

void decodeOnnxData(const TensorProto &proto, MutableArrayRef<char> bytes) {
  copy(proto.raw_data(), bytes.begin());
  if (proto.raw_data().empty())
    withTypedField(proto, [&](const auto &field) {
      // A narrow element, or the bits of a 16-bit float, is the low bytes of its value.
      int64_t size = elementSize(typeOf(proto));
      for (int index = 0; index < field.size(); ++index)
        std::memcpy(bytes.data() + index * size, &field[index], size);
    });
  if (isPacked(proto))
    unpackNibbles(bytes, bytes);
  if (typeOf(proto) == records::BOOL)
    for (char &element : bytes)
      element = element != 0;
}

Expected<records::Tensor> parseOnnxTensor(StringRef bytes) {
  TensorProto proto;
  if (bytes.size() > INT32_MAX || !proto.ParseFromArray(bytes.data(), bytes.size()) ||
      proto.data_type() == TensorProto::UNDEFINED)
    return badInput("this is not an ONNX tensor, or it is cut short");
  if (proto.data_location() == TensorProto::EXTERNAL)
    return badInput("the tensor's data is in another file");
  Expected<int64_t> size = checkOnnxData(proto);
  if (!size)
    return size.takeError();
  records::Tensor tensor = zeroTensor(typeOf(proto), dimsOf(proto));
  tensor.set_name(proto.name());
  decodeOnnxData(proto, MutableArrayRef(tensor.mutable_data()->data(), *size));
  return tensor;
}

void printOnnxTensor(raw_ostream &stream, const records::Tensor &tensor) {
  TensorProto proto;
  proto.set_name(tensor.name());
  proto.set_data_type(tensor.type());
  *proto.mutable_dims() = tensor.shape();
  proto.set_raw_data(isPacked(proto) ? std::string(divideCeil(tensor.data().size(), 2), 0)
                                     : tensor.data());
  if (isPacked(proto))
    for (auto [index, byte] : enumerate(tensor.data()))
      (*proto.mutable_raw_data())[index / 2] |= (byte & 0xF) << index % 2 * 4;
  stream << proto.SerializeAsString();
}

} // namespace stairwell
