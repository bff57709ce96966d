#pragma once

#include "llvm/Support/Error.h"

#include <onnx/onnx_pb.h>

#include <string>
#include <vector>

namespace stairwell {

using NodeList = google::protobuf::RepeatedPtrField<::onnx::NodeProto>;

/// A node's own name or, if it has none, its op and position, such as Conv_3.
std::string nameOfNode(const ::onnx::NodeProto &node, int position);

/// The nodes' positions in an order in which each follows those whose outputs it or its subgraphs
/// read. A sorted list keeps its order. A cycle and a value with two writers are errors.
llvm::Expected<std::vector<int>> executionOrder(const NodeList &nodes);

} // namespace stairwell
