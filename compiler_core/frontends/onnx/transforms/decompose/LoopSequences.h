#pragma once

#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/SequenceOps.h"

namespace stairwell {

/// If a Loop, which has been inferred, carries a sequence only to append one tensor of a fixed
/// shape in each iteration, replaces it by a Loop that stacks those tensors, and by a sequence of
/// the stack's slices. Unlike a packed sequence, that can have static sizes and a place in the
/// pool.
bool stackAppendedSequence(onnx::LoopOp loop, onnx::Shapes &shapes);

} // namespace stairwell
