#pragma once

#include <onnx/onnx_pb.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace stairwell {

struct LocalFunction {
  const ::onnx::FunctionProto *definition;
  std::vector<::onnx::AttributeProto> defaultAttributes;
};

/// The functions that a model defines for its own nodes to call.
class LocalFunctions {
public:
  explicit LocalFunctions(const ::onnx::ModelProto &model);

  /// Null unless the node calls one.
  const LocalFunction *calledBy(const ::onnx::NodeProto &node) const;

private:
  /// By domain, name and overload.
  std::map<std::tuple<std::string, std::string, std::string>, LocalFunction> functions;
};

} // namespace stairwell
