#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/SamplingOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addSamplingOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/SamplingOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/SamplingOps.cpp.inc"
