#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Has the window's program draw a plan, and gives the bytes that the file `picture` is to hold.
/// The command line and the workers have no Qt application of their own.
llvm::Expected<std::string> paintPlan(const records::MemoryPlan &plan, llvm::StringRef picture);

} // namespace stairwell
