#pragma once

#include "compiler_core/frontends/Recording.h"

namespace stairwell {

/// A log does not say where a compiler's phases begin, but its passes' names do: `iree-flow-…`
/// gives way to `iree-stream-…`. Names the phase of each stage, unless there is only one.
void findPhases(llvm::MutableArrayRef<RecordedStage> stages);

} // namespace stairwell
