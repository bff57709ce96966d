#include "compiler_core/frontends/onnx/import/ModelFile.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/WeightPages.h"

#include <google/protobuf/wire_format_lite.h>

using namespace llvm;

namespace stairwell {
namespace {

using Wire = google::protobuf::internal::WireFormatLite;

google::protobuf::io::CodedInputStream streamOf(StringRef bytes) {
  return google::protobuf::io::CodedInputStream(bytes.bytes_begin(),
                                                static_cast<int>(bytes.size()));
}

/// Parses all but one field, whose bytes go to `take`.
bool parseExcept(StringRef bytes, google::protobuf::MessageLite &message, int field,
                 function_ref<bool(StringRef)> take) {
  auto merge = [&](size_t start, size_t end) {
    auto piece = streamOf(bytes.slice(start, end));
    return message.MergeFromCodedStream(&piece);
  };
  auto stream = streamOf(bytes);
  size_t merged = 0;
  for (size_t start = 0; start < bytes.size(); start = stream.CurrentPosition()) {
    const uint32_t tag = stream.ReadTag();
    if (tag != Wire::MakeTag(field, Wire::WIRETYPE_LENGTH_DELIMITED)) {
      if (!Wire::SkipField(&stream, tag))
        return false;
      continue;
    }
    int size = 0;
    if (!merge(merged, start) || !stream.ReadVarintSizeAsInt(&size) || !stream.Skip(size))
      return false;
    merged = stream.CurrentPosition();
    if (!take(bytes.substr(merged - size, size)))
      return false;
  }
  return merge(merged, bytes.size());
}

} // namespace

Error ModelFile::read(StringRef file) {
  path = file.str();
  if (Error error = readFile(path).moveInto(bytes))
    return error;
  if (bytes->getBufferSize() > INT32_MAX)
    return badInput("{0}: an ONNX file is at most 2 GB; larger weights go in external data", path);
  pageOutWhileDeriving(bytes);
  auto parseInitializer = [&](StringRef encoded) {
    ::onnx::TensorProto &tensor = *model.mutable_graph()->add_initializer();
    return parseExcept(encoded, tensor, ::onnx::TensorProto::kRawDataFieldNumber,
                       [&](StringRef data) {
                         rawData[&tensor] = data;
                         return true;
                       });
  };
  auto parseGraph = [&](StringRef encoded) {
    return parseExcept(encoded, *model.mutable_graph(), ::onnx::GraphProto::kInitializerFieldNumber,
                       parseInitializer);
  };
  if (!parseExcept(bytes->getBuffer(), model, ::onnx::ModelProto::kGraphFieldNumber, parseGraph))
    return badInput("{0}: this is not an ONNX model, or it is damaged or cut short", path);
  if (!model.has_graph())
    return badInput("{0}: this is not an ONNX model: it has no graph", path);
  return Error::success();
}

} // namespace stairwell
