#pragma once

#include "compiler_core/kernel/ir/Winograd.h"
#include "compiler_core/kernel/schedule/StridedConstant.h"

namespace stairwell::kernel {

/// Makes [batch..., panels, depth, width] of [batch..., depth..., columns].
mlir::Value packPanels(mlir::ImplicitLocOpBuilder &builder, const StridedConstant &matrices,
                       size_t batchRank, int64_t width);

/// Makes [9, channels, filters] of the f32 [3, 3, channels, filters].
mlir::Value packTaps(mlir::ImplicitLocOpBuilder &builder, const StridedConstant &filters);

/// Makes [points, panels, channels, width] of the same.
mlir::Value packWinogradFilters(mlir::ImplicitLocOpBuilder &builder, const StridedConstant &known,
                                Winograd algorithm, int64_t width);

/// Writes the bytes of that into zeroed memory.
void transformFilters(const StridedConstant &known, Winograd algorithm, int64_t width,
                      llvm::MutableArrayRef<char> packed);

} // namespace stairwell::kernel
