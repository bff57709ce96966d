#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/LayerOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addLayerOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/LayerOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/LayerOps.cpp.inc"
