#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/sizes/Size.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/FourierOps.h.inc"

namespace stairwell::onnx {

/// The axis that is transformed, from the front, and the number of points in a period.
struct FourierAxis {
  unsigned axis;
  Size length;
};

/// For an op whose result has a rank.
FourierAxis fourierAxisOf(DFTOp op, Shapes &shapes);

} // namespace stairwell::onnx
