#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell {

/// How the nodes of one ONNX domain are read. Those of any other become `onnx.Custom`.
struct Domain {
  /// Whether it has an op for such a node, in this version of its operator set.
  bool (*knows)(llvm::StringRef opType, int64_t opset, mlir::MLIRContext *context);
  /// Builds that op, or those that mean the same, from a state that is named "onnx.<opType>".
  llvm::FailureOr<llvm::SmallVector<mlir::Value>> (*build)(mlir::OpBuilder &builder,
                                                           mlir::OperationState &state,
                                                           int64_t opset);

  /// Null for a domain that has no table.
  static const Domain *named(llvm::StringRef name);
  /// That of ONNX's own operators.
  static const Domain &standard();
};

} // namespace stairwell
