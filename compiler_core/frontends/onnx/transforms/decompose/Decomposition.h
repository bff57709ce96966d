#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell {

/// Decomposes every op of a function that can be, in order, and infers the others' shapes. What
/// waits for a value that only a run gives is left as it is, without a rank.
mlir::LogicalResult decomposeFunction(mlir::FunctionOpInterface function, onnx::Shapes &shapes);

} // namespace stairwell
