#pragma once

#include "compiler_core/dialects/onnx/ControlOps.h"

namespace stairwell {

/// If a Loop carries a sequence only to append one tensor in each iteration, replaces it by a Loop
/// that stacks those tensors, and by a sequence of the stack's slices.
bool stackAppendedSequence(onnx::LoopOp loop, onnx::Shapes &shapes);

} // namespace stairwell
