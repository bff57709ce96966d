#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Reads rows of `id,lower,upper,size`, and `offset` if there is such a column. A header may put
/// them in any order. The layout is ONE_POOL with offsets and SEPARATE without; of the totals, the
/// pool's size and the size without reuse are set. An error names the line.
llvm::Expected<records::MemoryPlan> parseBufferCsv(llvm::StringRef text);

void printBufferCsv(llvm::raw_ostream &stream, const records::MemoryPlan &plan);

} // namespace stairwell
