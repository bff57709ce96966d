#pragma once

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/support/errors/Observer.h"

namespace stairwell {

/// While this lives, a fault in generated code tells the observer which kernel it was in, before
/// the process dies of it.
class KernelFaultWatch {
public:
  KernelFaultWatch(const Executable &code, Observer &observer);
  KernelFaultWatch(const KernelFaultWatch &) = delete;
  KernelFaultWatch &operator=(const KernelFaultWatch &) = delete;
  ~KernelFaultWatch();
};

} // namespace stairwell
