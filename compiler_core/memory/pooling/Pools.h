#pragma once

#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace stairwell::pooling {

/// A cache line, and the widest vector.
constexpr int64_t poolAlignment = 64;

/// On a pool whose offsets are final: the strategy that chose them.
constexpr llvm::StringLiteral strategyAttribute = "krnl.strategy";
/// On a `krnl.view` that stands for a result which took over its input's bytes.
constexpr llvm::StringLiteral inPlaceAttribute = "krnl.takes_over";

/// Whether some `krnl.getref` takes a buffer from it.
bool isPool(mlir::Value value);

/// In order.
llvm::SmallVector<krnl::GetRefOp> getRefsIn(mlir::func::FuncOp function);

/// The buffers that may still be moved: those of pools that the function allocates, uses through
/// `krnl.getref` alone, and has not planned yet.
llvm::SmallVector<krnl::GetRefOp> unplannedGetRefsIn(mlir::func::FuncOp function);

/// The bytes of one element, if the buffer is contiguous and holds plain numbers.
std::optional<int64_t> elementBytes(mlir::MemRefType type);

} // namespace stairwell::pooling
