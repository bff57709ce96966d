#pragma once

#include "compiler_core/memory/placement/Problem.h"

namespace stairwell::memory {

/// Takes the buffers by falling priority, and puts each in the lowest gap that holds it. Returns
/// their offsets, and adds the steps taken to `work`.
std::vector<int64_t> placeAtLowestFit(const Problem &problem, std::span<const double> priorities,
                                      int64_t &work);

} // namespace stairwell::memory
