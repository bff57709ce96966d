#pragma once

#include "compiler_core/frontends/onnx/ir/MovementOps.h"

namespace stairwell {

/// If only a run can tell how long a Slice's starts, ends or steps are, gives them a fixed length:
/// that of its axes or, if it has none, one for each axis of the data.
bool fixListLengths(onnx::SliceOp slice, onnx::Shapes &shapes);

} // namespace stairwell
