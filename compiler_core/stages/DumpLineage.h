#pragma once

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// Relates ops in the stages of a log: by their locations if those are printed, and otherwise by a
/// guess from each stage to the next.
llvm::Expected<records::Lineage> traceInDumps(const records::LineageRequest &request, Store &store,
                                              StageReader &reader);

} // namespace stairwell
