#pragma once

#include "compiler_core/frontends/onnx/ir/Number.h"

// Processors have no integers of 4 bits or floats of 8, so these convert the bytes that hold them.

namespace stairwell::onnx {

/// The value of a byte that holds a `type`: an f32, or an integer of 8 bits.
Number decodeSmall(Number byte, mlir::Type type, mlir::Builder builder);

/// Integers wrap around. Floats round to the nearest; past the largest they become that if
/// `saturates`, and otherwise infinity or, without one, NaN.
Number encodeSmall(Number value, mlir::Type type, bool saturates, mlir::Builder builder);

} // namespace stairwell::onnx
