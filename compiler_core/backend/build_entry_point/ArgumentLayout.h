// Callers give contiguous, row-major tensors at any address. A function may ask for more.

#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// The most that any op relies on of a buffer's address, in bytes; 1 if none does.
int64_t assumedAlignment(mlir::ModuleOp module);

/// Whether a caller's tensor of any size can be passed as `type` where it lies.
bool isPassedInPlace(mlir::MemRefType type, int64_t alignment);

/// Copies a contiguous buffer into a new one of the strided `type`, whose first element is aligned.
/// Ends the run with `overlapMessage` if the strides cannot keep its elements apart.
mlir::Value copyIntoLayout(mlir::ImplicitLocOpBuilder builder, mlir::Value input,
                           mlir::MemRefType type, int64_t alignment,
                           const llvm::Twine &overlapMessage);

} // namespace stairwell
