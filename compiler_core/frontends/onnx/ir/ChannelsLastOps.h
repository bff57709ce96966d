#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h.inc"

namespace stairwell::onnx {

/// The window of a channels-last convolution or pool.
mlir::FailureOr<llvm::SmallVector<WindowAxis>> channelsLastWindowOf(mlir::Operation *op,
                                                                    Shapes &shapes);

/// Whether each filter of a ChannelsLastConv takes one channel of its own, or none. It is then no
/// product, but a window.
bool isDepthwise(ChannelsLastConvOp op, Shapes &shapes);

/// The shape of the result, for a shape rule.
mlir::LogicalResult setSlidShape(mlir::Operation *op, Shapes &shapes, Size channels);

} // namespace stairwell::onnx
