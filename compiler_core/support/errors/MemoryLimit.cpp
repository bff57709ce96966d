#include "compiler_core/support/errors/MemoryLimit.h"

#include "compiler_core/support/System.h"

#include "llvm/Support/ErrorHandling.h"

#include <sys/resource.h>

#include "compiler_core/support/MachineShare.h"

namespace stairwell {

void limitMemory() {
  llvm::install_out_of_memory_new_handler();
  // The sanitizer's shadow memory alone is over any such limit.
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    return;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  int64_t bytes =
      std::min(os::physicalMemoryBytes(), MachineShare::read().memoryBytes.value_or(INT64_MAX));
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes / 4 * 3);
  setrlimit(RLIMIT_DATA, &limit);
}

} // namespace stairwell
