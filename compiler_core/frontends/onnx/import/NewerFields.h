#pragma once

// Fields that are newer than the ONNX library, and so arrive as unknown ones.

#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

#include <optional>

namespace stairwell {

inline constexpr int nodeOverloadField = 8;
inline constexpr int nodeMetadataField = 9;
inline constexpr int functionDefaultsField = 11;
inline constexpr int functionOverloadField = 13;

std::vector<std::string> fieldsNumbered(const google::protobuf::UnknownFieldSet &fields,
                                        int number);
/// Empty if there is none.
std::string textField(const google::protobuf::UnknownFieldSet &fields, int number);

/// The module that PyTorch's exporter says a node is in, such as "layers.0.linear1".
std::optional<std::string> recordedModuleOf(const ::onnx::NodeProto &node);

} // namespace stairwell
