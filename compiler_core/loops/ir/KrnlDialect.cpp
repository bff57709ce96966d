#include "compiler_core/loops/ir/ContractionOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#include "compiler_core/loops/ir/KrnlDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler_core/loops/ir/KrnlTypes.cpp.inc"

namespace stairwell::krnl {

void KrnlDialect::initialize() {
  addTypes<LoopType>();
  addOperations<
#define GET_OP_LIST
#include "compiler_core/loops/ir/LoopOps.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "compiler_core/loops/ir/BufferOps.cpp.inc"
      >();
  addOperations<ContractOp, WordDotOp>();
}

} // namespace stairwell::krnl
