#include "compiler_core/frontends/onnx/import/LocalFunctions.h"

#include "compiler_core/frontends/onnx/import/NewerFields.h"

namespace stairwell {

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
