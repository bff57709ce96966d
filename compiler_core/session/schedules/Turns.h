#pragma once

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/records/Timing.h"

namespace stairwell {

struct Turns {
  /// The median of each, and the second's time over the first's.
  std::array<double, 2> ms;
  TimeRatio ratio;

  /// Both must have run. Before each run, `evicted` bytes are written, as other kernels would.
  static llvm::Expected<Turns> of(Executable &first, Executable &second, double seconds,
                                  size_t evicted = 0);
};

} // namespace stairwell
