#pragma once

#include "mlir/IR/Dialect.h"

#include "compiler_core/loops/ir/KrnlDialect.h.inc"

namespace stairwell::krnl {

/// On an argument or result whose signless elements were unsigned in the model.
inline constexpr llvm::StringLiteral unsignedAttrName = "krnl.unsigned";
/// On an argument or a result of bytes: the element type of 4 or 8 bits that each byte holds.
inline constexpr llvm::StringLiteral holdsAttrName = "krnl.holds";

/// On a function's last argument: the memory pool, which the caller provides at a multiple of 64.
inline constexpr llvm::StringLiteral poolAttrName = "krnl.pool";

/// On a function whose pool has a dynamic size: the function that computes that size in bytes from
/// the other arguments. That one carries `sizesPoolAttrName`.
inline constexpr llvm::StringLiteral poolSizeAttrName = "krnl.pool_size";
inline constexpr llvm::StringLiteral sizesPoolAttrName = "krnl.sizes_pool";

/// On an outlined kernel: a private function that returns nothing and never allocates.
inline constexpr llvm::StringLiteral kernelAttrName = "krnl.kernel";

/// On each buffer argument of a kernel: "read", "write" or "readwrite".
inline constexpr llvm::StringLiteral accessAttrName = "krnl.access";

/// On a written argument of a kernel: the read arguments whose bytes it may share. No other
/// arguments alias a written one.
inline constexpr llvm::StringLiteral inPlaceAttrName = "krnl.in_place";

/// On a function's argument: every element is written before any is read.
inline constexpr llvm::StringLiteral overwrittenAttrName = "krnl.overwritten";

/// On a nest: it follows a kernel's schedule, even if that asks for neither threads nor vectors.
inline constexpr llvm::StringLiteral scheduledAttrName = "krnl.scheduled";

/// On the `scf.for` over the rounds of a chain of kernels: the rows that its last one makes in
/// each.
inline constexpr llvm::StringLiteral bandsAttrName = "krnl.bands";
/// On a module: the most bytes that its pool may have.
inline constexpr llvm::StringLiteral memoryBudgetAttrName = "krnl.memory_budget";
/// On a loop: the number of lanes that its schedule asked for.
inline constexpr llvm::StringLiteral vectorizeAttrName = "krnl.vectorize";

} // namespace stairwell::krnl
