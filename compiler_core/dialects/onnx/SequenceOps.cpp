#include "compiler_core/dialects/onnx/SequenceOps.h"

#include "compiler_core/dialects/onnx/composites/Definitions.h"

using namespace mlir;

namespace stairwell::onnx {

void addSequenceOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/dialects/onnx/SequenceOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/SequenceOps.cpp.inc"
