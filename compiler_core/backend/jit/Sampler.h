#pragma once

#include "llvm/Support/Error.h"

#include <vector>

namespace stairwell {

/// Where this thread is, a few thousand times a second while `work` runs. It needs no privilege.
llvm::Expected<std::vector<uintptr_t>> sampleAddresses(llvm::function_ref<llvm::Error()> work);

} // namespace stairwell
