#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// Splits a name such as "ReduceMeanV13" into the op and the opset, if it has one.
std::pair<llvm::StringRef, std::optional<int64_t>> splitOpsetSuffix(llvm::StringRef name);

/// Calls each ONNX node that has no name by its op and position, such as `Conv_3`.
void nameUnnamedNodes(mlir::ModuleOp module);

/// Turns what onnx-mlir writes, or wrote in 2020, into Stairwell's onnx dialect: ops of earlier
/// opsets, its own op names, node names, and its entry point. The module need not verify, and one
/// that is ours already stays as it is.
llvm::LogicalResult adoptForeignIr(mlir::ModuleOp module);

} // namespace stairwell
