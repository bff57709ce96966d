#pragma once

#include "compiler_core/dialects/onnx/GraphBuilder.h"

// Weights are packed straight from the constant that the model holds, through any Transposes, so
// that no copy in between is ever made.
namespace stairwell {

/// Makes [..., panels, depth, width] of [..., depth, columns].
mlir::Value packMatrices(onnx::GraphBuilder &graph, mlir::Value matrices, int64_t width);

/// Makes [groups, panels, kernel x channels, width] of [kernel..., channels, filters].
mlir::Value packFilters(onnx::GraphBuilder &graph, mlir::Value filters, int64_t groups,
                        int64_t width);

/// Whether the tensor's elements are here at compile time.
bool isKnown(mlir::Value tensor);

/// Makes [points, 1, 1, panels, channels, width] of the known f32 [3, 3, channels, filters].
mlir::Value packWinogradFilters(onnx::GraphBuilder &graph, mlir::Value filters, int64_t tile,
                                int64_t width);

} // namespace stairwell
