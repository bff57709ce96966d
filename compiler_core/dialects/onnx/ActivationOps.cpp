#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/Shapes.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/ActivationOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addActivationOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/dialects/onnx/ActivationOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/ActivationOps.cpp.inc"
