#include "compiler_core/import/onnx/LocalFunctions.h"

#include <google/protobuf/unknown_field_set.h>

namespace stairwell {
namespace {

// Fields that are newer than the ONNX library, and so arrive as unknown ones.
constexpr int nodeOverloadField = 8;
constexpr int functionDefaultsField = 11;
constexpr int functionOverloadField = 13;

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

} // namespace

LocalFunctions::LocalFunctions(const ::onnx::ModelProto &model) {
  for (const ::onnx::FunctionProto &definition : model.functions()) {
    const auto &newer = definition.unknown_fields();
    LocalFunction function{&definition, {}};
    for (const std::string &bytes : fieldsNumbered(newer, functionDefaultsField))
      function.defaultAttributes.emplace_back().ParseFromString(bytes);
    functions[{definition.domain(), definition.name(), textField(newer, functionOverloadField)}] =
        std::move(function);
  }
}

const LocalFunction *LocalFunctions::calledBy(const ::onnx::NodeProto &node) const {
  auto found = functions.find(
      {node.domain(), node.op_type(), textField(node.unknown_fields(), nodeOverloadField)});
  return found == functions.end() ? nullptr : &found->second;
}

} // namespace stairwell
