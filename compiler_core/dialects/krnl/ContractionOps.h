#pragma once

#include "compiler_core/dialects/krnl/KrnlOps.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/krnl/ContractionOps.h.inc"

namespace stairwell::krnl {

/// On a loop nest or contraction: what it computes, such as "Conv_Relu". It names the kernel.
inline constexpr llvm::StringLiteral labelAttrName = "krnl.label";

} // namespace stairwell::krnl
