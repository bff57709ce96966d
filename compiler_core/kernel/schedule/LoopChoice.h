#pragma once

#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/ir/Reasons.h"

namespace stairwell::kernel {

inline Reasons reasonsOf(FormulaOp op) { return {op.getLoc(), "schedule", op.getLabel()}; }

/// For a formula that runs as loops around its body, or as a transposition in registers.
Schedule chooseLoops(const Formula &formula, const krnl::Target &target);

/// For one that holds a transform of Winograd's.
Schedule chooseTransformLoops(const Formula &formula, const krnl::Target &target);

} // namespace stairwell::kernel
