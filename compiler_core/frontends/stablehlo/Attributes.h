#pragma once

#include "mlir/IR/Operation.h"

namespace stairwell::stablehlo {

/// On an op whose integers, or indices, were unsigned before types lost their signs.
inline constexpr llvm::StringLiteral unsignedAttrName = "is_unsigned";
/// On a `stablehlo.reduce_window` that is a scan: its axis, and how it goes.
inline constexpr llvm::StringLiteral scanAxisAttrName = "scan_axis",
                                     backwardsAttrName = "goes_backwards", sumAttrName = "is_sum";

/// The numbers of an attribute that is one, an array or a tensor. None if it is missing.
llvm::SmallVector<int64_t> numbersOf(mlir::Operation *op, llvm::StringRef name);

/// What is between the brackets of one of StableHLO's own attributes, which are only text here.
llvm::StringRef textOf(mlir::Operation *op, llvm::StringRef name);

/// The numbers of a field in such text, as in `field = [1, 2]` or `field = 1`.
llvm::SmallVector<int64_t> numbersIn(llvm::StringRef text, llvm::StringRef field);

} // namespace stairwell::stablehlo
