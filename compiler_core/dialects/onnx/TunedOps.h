#pragma once

#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/Window.h"
#include "compiler_core/dialects/onnx/Winograd.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/TunedOps.h.inc"

namespace stairwell::onnx {

/// The window of a channels-last convolution or pool, packed or not.
mlir::FailureOr<llvm::SmallVector<WindowAxis>> channelsLastWindowOf(mlir::Operation *op,
                                                                    Shapes &shapes);

/// Of any of the Winograd ops.
Winograd winogradOf(mlir::Operation *op);

} // namespace stairwell::onnx
