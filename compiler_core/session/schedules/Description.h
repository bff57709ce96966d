#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/records/Schedules.pb.h"

namespace stairwell {

/// Fills in what follows from one formula and its schedule: its loops, fields and alternatives.
void describeKernel(kernel::FormulaOp formula, kernel::ScheduleAttr schedule,
                    const krnl::Target &target, records::Schedules::Kernel &into);

} // namespace stairwell
