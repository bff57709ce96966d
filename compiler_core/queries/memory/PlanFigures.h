#pragma once

#include "compiler_core/memory/placement/Placement.h"
#include "compiler_core/records/MemoryPlan.pb.h"

namespace stairwell {

/// Sets the lower bounds and the peak from the buffers.
void findPeak(records::MemoryPlan &plan, int64_t alignment);

/// Checks the offsets of some buffers against one pool, and adds what is wrong.
void addViolations(records::MemoryPlan &plan, std::span<const int> buffers, int64_t poolBytes,
                   int64_t alignment);

/// Gives the buffers new offsets in one pool, and checks them.
void placeAnew(records::MemoryPlan &plan, const memory::PlacementOptions &options);

/// A sentence that names the buffers concerned.
std::string describe(const records::MemoryPlan::Violation &violation,
                     const records::MemoryPlan &plan);

} // namespace stairwell
