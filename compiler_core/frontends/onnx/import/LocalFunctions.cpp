#include "compiler_core/frontends/onnx/import/LocalFunctions.h"

#include "compiler_core/frontends/onnx/import/NewerFields.h"

namespace stairwell {

LocalFunctions::LocalFunctions(const ::onnx::ModelProto &model) {
  for (const ::onnx::FunctionProto &definition : model.functions()) {
    LocalFunction function{&definition, {}};
    for (const std::string &bytes : fieldsNumbered(definition, functionDefaultsField))
      std::ignore = function.defaultAttributes.emplace_back().ParseFromString(bytes);
    functions[{definition.domain(), definition.name(),
               textField(definition, functionOverloadField)}] = std::move(function);
  }
}

const LocalFunction *LocalFunctions::calledBy(const ::onnx::NodeProto &node) const {
  auto found = functions.find({node.domain(), node.op_type(), textField(node, nodeOverloadField)});
  return found == functions.end() ? nullptr : &found->second;
}

} // namespace stairwell
