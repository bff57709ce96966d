#pragma once

#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/records/Rewrites.pb.h"

namespace stairwell {

// A tool's patterns cannot be heard, but its passes can. So a step of a tool opens into each run of
// a pass that changed something: those of a named pipeline, and each function's.

llvm::Expected<records::Rewrites> innerPassesOf(const records::StoredStage &stage, Store &store,
                                                StageReader &reader, Observer &observer);

/// Adds the stage after one of them, which `stageAtRewrite` names.
llvm::Error addInnerStage(const records::StoredStage &whole, int rewrite, Store &store,
                          StageReader &reader, Observer &observer);

} // namespace stairwell
