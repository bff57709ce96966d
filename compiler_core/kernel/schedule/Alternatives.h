#pragma once

#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/loops/ir/Target.h"

namespace stairwell::kernel {

/// Legal schedules that are one decision away from `current`, the more promising first.
llvm::SmallVector<ScheduleAttr> alternativesTo(ScheduleAttr current, const Formula &formula,
                                               const krnl::Target &target);

} // namespace stairwell::kernel
