#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell::onnx {

/// Whether it becomes a `kernel.dot`: a matrix product or a ChannelsLastConv, with few exceptions.
bool isProduct(mlir::Operation *op, Shapes &shapes);
/// A reduction of floats that keeps its axes, which is the kind that becomes a kernel.
bool isKernelReduction(mlir::Operation *op, Shapes &shapes);
/// These have no lowering but as kernels.
bool mustBeKernel(mlir::Operation *op, Shapes &shapes);

/// Whether it only transposes or widens the weights of convolutions that become products, which
/// packing does as it copies them.
bool isLeftForPacking(mlir::Operation *op, Shapes &shapes);

using Choice = llvm::function_ref<bool(mlir::Operation *, Shapes &)>;

/// Makes one `kernel.formula` of each chosen op that can be one. The function's types are refined.
mlir::LogicalResult makeKernels(mlir::FunctionOpInterface function, Shapes &shapes,
                                Choice isChosen);

} // namespace stairwell::onnx
