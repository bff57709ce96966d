#pragma once

#include "mlir/IR/OpImplementation.h"

namespace stairwell {

/// The ONNX nodes that an op came from, each once: the names of the NameLocs in its location.
llvm::SmallVector<llvm::StringRef> nodeNames(mlir::Location location);

/// The location of a node. `module` is the one of the source program that the exporter says it is
/// in, such as "layers.0.linear1".
mlir::NameLoc nodeLocation(mlir::StringAttr name, std::optional<llvm::StringRef> module);
std::optional<llvm::StringRef> sourceModuleOf(mlir::Location location);

/// In an op's syntax, ` "name"` is the first of its nodes. Read back, it is the op's location.
void printNodeName(mlir::OpAsmPrinter &printer, mlir::Operation *op);
void parseNodeName(mlir::OpAsmParser &parser, mlir::OperationState &state);

} // namespace stairwell
