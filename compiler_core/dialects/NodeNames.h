#pragma once

#include "mlir/IR/Location.h"

namespace stairwell {

/// The ONNX nodes that an op came from, each once: the names of the NameLocs in its location.
llvm::SmallVector<llvm::StringRef> nodeNames(mlir::Location location);

} // namespace stairwell
