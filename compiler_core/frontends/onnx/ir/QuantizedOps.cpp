#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/QuantizedOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addQuantizedOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/QuantizedOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/QuantizedOps.cpp.inc"
