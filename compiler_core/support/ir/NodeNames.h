#pragma once

#include "mlir/IR/Location.h"

namespace stairwell {

/// The ONNX nodes that an op came from, each once: the names of the NameLocs in its location.
llvm::SmallVector<llvm::StringRef> nodeNames(mlir::Location location);

/// The location of a node. `module` is the one of the source program that the exporter says it is
/// in, such as "layers.0.linear1".
mlir::NameLoc nodeLocation(mlir::StringAttr name, std::optional<llvm::StringRef> module);
std::optional<llvm::StringRef> sourceModuleOf(mlir::Location location);

} // namespace stairwell
