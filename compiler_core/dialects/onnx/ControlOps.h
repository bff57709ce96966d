#pragma once

#include "compiler_core/dialects/onnx/OnnxDialect.h"

#define GET_OP_CLASSES
#include "compiler_core/dialects/onnx/ControlOps.h.inc"

namespace stairwell::onnx {

/// The branch that an If takes, where its condition is known at compile time; otherwise null.
mlir::Block *takenBranch(IfOp op, Shapes &shapes);

inline bool isJoined(LoopOp op, int64_t result) {
  return llvm::is_contained(integersAttribute(op, "joined"), result);
}

/// Whether only its trip count can end a Loop whose shape rule has run.
bool isCounted(LoopOp op, Shapes &shapes);

} // namespace stairwell::onnx
