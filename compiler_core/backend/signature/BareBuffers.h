// A bare buffer is a contiguous memref that is known as an address and its dynamic sizes. In the IR
// it is one unrealized_conversion_cast of those. MLIR's descriptor, a dozen ops, is built only for
// the bare buffers that are still used once the calls of kernels take addresses.

#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// Of constants, and of everything that the runtime allocates.
inline constexpr uint64_t bufferAlignment = 64;

mlir::Value bufferAt(mlir::OpBuilder &builder, mlir::Location loc, mlir::MemRefType type,
                     mlir::Value address, mlir::ValueRange dynamicSizes);

/// The !llvm.ptr to the first element of a contiguous memref.
mlir::Value addressOf(mlir::OpBuilder &builder, mlir::Location loc, mlir::Value buffer);

llvm::SmallVector<mlir::Value> dynamicSizesOf(mlir::OpBuilder &builder, mlir::Location loc,
                                              mlir::Value buffer);

/// The size of a buffer as an i64, which is all ones if it overflows.
mlir::Value bytesOf(mlir::OpBuilder &builder, mlir::Location loc, mlir::MemRefType type,
                    mlir::ValueRange dynamicSizes);

/// Whether a type is a contiguous memref in ordinary memory.
bool canBeBare(mlir::Type type);

/// Gives each bare buffer that is used a descriptor, and erases the others.
void buildDescriptors(mlir::ModuleOp module);

} // namespace stairwell
