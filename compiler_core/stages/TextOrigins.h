#pragma once

#include "compiler_core/records/Tool.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

// Origins for stages that are text, whose ops could not be given tags.

/// For each op of `right`, the op of `left` that the diff pairs it with, if any.
records::Origins originsByDiff(const PrintedStage &left, const PrintedStage &right);

/// The same, and a new op comes from the one most like it among those that it takes the place of.
records::Origins guessOrigins(const PrintedStage &left, const PrintedStage &right);

/// From the locations that a tool passed on.
records::Origins originsByTrace(const PrintedStage &left, const PrintedStage &right,
                                const records::ToolTrace &trace);

/// Those of an op, in the stage before.
llvm::ArrayRef<int32_t> parentsOf(const records::Origins &origins, int32_t op);

} // namespace stairwell
