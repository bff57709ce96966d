#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace stairwell {

/// What an imported model tells about one of its nodes, and later stages no longer do.
struct ModelNode {
  /// Such as "Conv".
  std::string kind;
  /// The modules around it, outermost first: {"layer1", "layer1.0", "conv1"}.
  std::vector<std::string> modules;
};

/// By node name.
using ModelOutline = llvm::StringMap<ModelNode>;

/// Modules are those that the exporter recorded, or come from node names such as
/// "/layer1/conv/Conv". Failing both, they come from the names of weights, such as
/// "layer1.conv.weight".
ModelOutline outlineOf(mlir::ModuleOp input);

} // namespace stairwell
