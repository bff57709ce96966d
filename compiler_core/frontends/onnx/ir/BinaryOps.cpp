#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Shapes.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/BinaryOps.h.inc"

using namespace mlir;

namespace stairwell::onnx {

void addBinaryOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/BinaryOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/BinaryOps.cpp.inc"
