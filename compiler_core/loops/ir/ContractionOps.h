#pragma once

#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/ContractionOps.h.inc"

namespace stairwell::krnl {

/// On a loop nest or contraction: what it computes, such as "Conv_Relu". It names the kernel.
inline constexpr llvm::StringLiteral labelAttrName = "krnl.label";

} // namespace stairwell::krnl
