#include "compiler_core/frontends/onnx/import/NewerFields.h"

#include "llvm/ADT/StringRef.h"

namespace stairwell {

std::vector<std::string> fieldsNumbered(const google::protobuf::UnknownFieldSet &fields,
                                        int number) {
  std::vector<std::string> found;
  for (int index = 0; index < fields.field_count(); ++index) {
    const google::protobuf::UnknownField &field = fields.field(index);
    if (field.number() == number && field.type() == field.TYPE_LENGTH_DELIMITED)
      found.push_back(field.length_delimited());
  }
  return found;
}

std::string textField(const google::protobuf::UnknownFieldSet &fields, int number) {
  std::vector<std::string> found = fieldsNumbered(fields, number);
  return found.empty() ? "" : found.back();
}

std::optional<std::string> recordedModuleOf(const ::onnx::NodeProto &node) {
  for (const std::string &bytes : fieldsNumbered(node.unknown_fields(), nodeMetadataField)) {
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
