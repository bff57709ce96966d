#pragma once

#include "compiler_core/records/Stage.pb.h"
#include <llvm/ADT/ArrayRef.h>

namespace stairwell {

/// A log does not say where a compiler's phases begin, but its passes' names do: `iree-flow-…`
/// gives way to `iree-stream-…`. Empty if there is only one.
std::vector<records::Opened::Phase> findPhases(llvm::ArrayRef<std::string> stagePasses);

} // namespace stairwell
