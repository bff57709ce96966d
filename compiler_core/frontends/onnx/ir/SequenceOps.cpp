#include "compiler_core/frontends/onnx/ir/SequenceOps.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"

using namespace mlir;

namespace stairwell::onnx {

void addSequenceOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/SequenceOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/SequenceOps.cpp.inc"
