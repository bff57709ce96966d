#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/composites/Definitions.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/LayerOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addLayerOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/dialects/onnx/LayerOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/LayerOps.cpp.inc"
