#pragma once

#include "compiler_core/dialects/onnx/ControlOps.h"
#include "compiler_core/dialects/onnx/SequenceOps.h"

namespace stairwell {

/// If a Loop carries a sequence only to append one tensor in each iteration, replaces it by a Loop
/// that stacks those tensors, and by a sequence of the stack's slices.
bool stackAppendedSequence(onnx::LoopOp loop, onnx::Shapes &shapes);

/// If `op` is the only reader of such a stack, and the tensors' length along its axis is known only
/// at run time, and so may vary, replaces it by the Loop concatenating them itself.
bool joinInLoop(onnx::ConcatFromSequenceOp op, onnx::Shapes &shapes);

} // namespace stairwell
