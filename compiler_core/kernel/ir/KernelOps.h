#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/OpImplementation.h"

#include "compiler_core/kernel/ir/KernelDialect.h.inc"
#include "compiler_core/kernel/ir/KernelInterfaces.h.inc"
#include "compiler_core/kernel/ir/ScheduleEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler_core/kernel/ir/ScheduleAttrs.h.inc"

#define GET_OP_CLASSES
#include "compiler_core/kernel/ir/FormulaOps.h.inc"
