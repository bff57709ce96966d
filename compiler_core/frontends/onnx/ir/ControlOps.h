#pragma once

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/ControlOps.h.inc"

namespace stairwell::onnx {

/// The branch that an If takes, where its condition is known at compile time; otherwise null.
mlir::Block *takenBranch(IfOp op, Shapes &shapes);
/// Puts the ops of that branch in the place of the If.
void inlineBranch(IfOp op, mlir::Block &branch, Shapes &shapes);

inline bool isJoined(LoopOp op, int64_t result) {
  return llvm::is_contained(integersAttribute(op, "joined"), result);
}

} // namespace stairwell::onnx
