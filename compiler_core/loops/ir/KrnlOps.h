#pragma once

#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace stairwell::krnl {

struct ScheduleResource : mlir::SideEffects::Resource::Base<ScheduleResource> {
  llvm::StringRef getName() final { return "krnl.schedule"; }
};

class ContractOp;
class YieldOp;

} // namespace stairwell::krnl

#define GET_TYPEDEF_CLASSES
#include "compiler_core/loops/ir/KrnlTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/LoopOps.h.inc"

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/BufferOps.h.inc"
