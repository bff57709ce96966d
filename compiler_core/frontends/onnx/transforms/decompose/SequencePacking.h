#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell {

/// Whether the op is an If or a Loop with a sequence among its results.
bool handsOnSequence(mlir::Operation *op);

/// Replaces such an op, and those in it, by ones that hand on each sequence as two vectors.
mlir::LogicalResult packSequences(mlir::Operation *control, onnx::Shapes &shapes);

} // namespace stairwell
