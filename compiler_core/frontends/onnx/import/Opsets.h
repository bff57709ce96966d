#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell {

/// Where an op was spelled differently before opset 6, it is refused for its attributes or inputs.
inline constexpr int64_t oldestOpset = 1;
/// The one that the dialect follows.
inline constexpr int64_t newestOpset = 26;
/// Up to this one, it is known which ops have changed since. A later one may have changed any.
inline constexpr int64_t lastKnownOpset = 29;

/// Whether ONNX's op of this name becomes anything other than an onnx.Custom.
bool isSupportedOp(llvm::StringRef opType, mlir::MLIRContext *context);

/// Whether the op is known to mean in `opset` what it means in the dialect, or what is built for
/// it.
bool isKnownInOpset(llvm::StringRef opType, int64_t opset);

/// An absent operand.
mlir::Value buildNoValue(mlir::OpBuilder &builder, mlir::Location location);

/// Builds what an op means in `opset` from the ops of the onnx dialect, which follow the newest
/// opset, and returns one value for each result type of `state`.
///
/// `state` holds the op as that opset spells it, under its ONNX name with "onnx." in front: axes
/// may be attributes, integer attributes may be signless, Cast's `to` may be a number or a type.
/// Absent operands and results have the type none, or are left off the end. An op that the dialect
/// lacks becomes an onnx.Custom. Fails with a diagnostic at the state's location.
llvm::FailureOr<llvm::SmallVector<mlir::Value>>
buildFromOpset(mlir::OpBuilder &builder, mlir::OperationState &state, int64_t opset);

/// Replaces `op`, which need not verify or be registered, by what `buildFromOpset` builds for it
/// under the ONNX name `opType`, such as "ReduceMean" for an onnx.ReduceMeanV13.
llvm::LogicalResult replaceFromOpset(mlir::Operation *op, llvm::StringRef opType, int64_t opset);

} // namespace stairwell
