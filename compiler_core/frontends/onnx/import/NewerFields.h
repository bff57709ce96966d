#pragma once

// Fields that are newer than some ONNX libraries, in which they arrive as unknown ones.

#include <google/protobuf/message.h>
#include <onnx/onnx_pb.h>

#include <optional>

namespace stairwell {

inline constexpr int nodeOverloadField = 8;
inline constexpr int nodeMetadataField = 9;
inline constexpr int functionDefaultsField = 11;
inline constexpr int functionOverloadField = 13;

/// Each as its bytes.
std::vector<std::string> fieldsNumbered(const google::protobuf::Message &message, int number);
/// Empty if there is none.
std::string textField(const google::protobuf::Message &message, int number);

/// The module that PyTorch's exporter says a node is in, such as "layers.0.linear1".
std::optional<std::string> recordedModuleOf(const ::onnx::NodeProto &node);

} // namespace stairwell
