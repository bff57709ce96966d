#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"
#include "compiler_core/support/ir/OpIds.h"

namespace stairwell {

/// The lifetimes of the `memref.alloc` ops of any IR, even a sketch. Any op that uses a buffer or
/// something made from it keeps it alive. It takes the function of that name if that allocates, and
/// otherwise the one that allocates most often.
records::MemoryPlan readAllocations(const OpIds &ids, llvm::StringRef function,
                                    llvm::function_ref<std::string(mlir::Value)> nameOf);

} // namespace stairwell
