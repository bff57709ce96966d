#include "compiler_core/frontends/onnx/import/NewerFields.h"

#include "llvm/ADT/StringRef.h"

namespace stairwell {

std::vector<std::string> fieldsNumbered(const google::protobuf::Message &message, int number) {
  std::vector<std::string> found;
  const google::protobuf::Reflection &access = *message.GetReflection();
  if (const auto *known = message.GetDescriptor()->FindFieldByNumber(number)) {
    if (!known->is_repeated())
      return {access.GetString(message, known)};
    for (int index = 0; index < access.FieldSize(message, known); ++index)
      found.push_back(access.GetRepeatedMessage(message, known, index).SerializeAsString());
  }
  const google::protobuf::UnknownFieldSet &fields = access.GetUnknownFields(message);
  for (int index = 0; index < fields.field_count(); ++index) {
    const google::protobuf::UnknownField &field = fields.field(index);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      found.emplace_back(field.length_delimited());
  }
  return found;
}

std::string textField(const google::protobuf::Message &message, int number) {
  std::vector<std::string> found = fieldsNumbered(message, number);
  return found.empty() ? "" : found.back();
}

std::optional<std::string> recordedModuleOf(const ::onnx::NodeProto &node) {
  for (const std::string &bytes : fieldsNumbered(node, nodeMetadataField)) {
    ::onnx::StringStringEntryProto entry;
    if (!entry.ParseFromString(bytes) || entry.key() != "pkg.torch.onnx.name_scopes")
      continue;
    // A Python list of ever deeper modules, and last the name of the call.
    auto [modules, call] = llvm::StringRef(entry.value()).rsplit("', '");
    return call.empty() ? "" : modules.rsplit('\'').second.str();
  }
  return std::nullopt;
}

} // namespace stairwell
