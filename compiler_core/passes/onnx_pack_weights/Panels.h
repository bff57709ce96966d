#pragma once

#include "compiler_core/dialects/onnx/Winograd.h"
#include "compiler_core/passes/onnx_pack_weights/StridedConstant.h"

namespace stairwell {

/// Makes [..., panels, depth, width] of [..., depth, columns].
mlir::Value packMatrices(onnx::GraphBuilder &graph, mlir::Value matrices, int64_t width);

/// Makes [groups, panels, kernel x channels, width] of [kernel..., channels, filters].
mlir::Value packFilters(onnx::GraphBuilder &graph, mlir::Value filters, int64_t groups,
                        int64_t width);

/// Makes [9, channels, filters] of the f32 [3, 3, channels, filters].
mlir::Value packTaps(onnx::GraphBuilder &graph, const StridedConstant &filters);

/// Makes [points, 1, 1, panels, channels, width] of the same.
mlir::Value packWinogradFilters(onnx::GraphBuilder &graph, const StridedConstant &known,
                                onnx::Winograd algorithm, int64_t width);

/// Writes the bytes of that into zeroed memory.
void transformFilters(const StridedConstant &known, onnx::Winograd algorithm, int64_t width,
                      llvm::MutableArrayRef<char> packed);

} // namespace stairwell
