#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/legacy/released/ReleasedOps.h.inc"

namespace stairwell::onnx {

void addReleasedOps(mlir::Dialect &dialect);

} // namespace stairwell::onnx
