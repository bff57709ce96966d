#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ir/RowView.h"

namespace stairwell::onnx {
inline constexpr llvm::StringLiteral mayRoundAttrName = "may_round";
} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/WordOps.h.inc"
