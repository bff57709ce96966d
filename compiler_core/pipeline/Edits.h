#pragma once

#include "compiler_core/pipeline/StageReader.h"

namespace stairwell {

struct Edit {
  OwnedModule module;
  records::Origins origins;
};

/// Parses the edited text of a stage, and binds its weights. A weight whose type no longer fits its
/// bytes is an error at its line.
llvm::Expected<OwnedModule> parseEdit(llvm::StringRef text, llvm::StringRef stage, Store &store);

/// Also carries lineage across: text has no locations, so each op takes the place of the op whose
/// line the diff pairs its own with, and a new op that of the op around it.
llvm::Expected<Edit> readEdit(llvm::StringRef text, llvm::StringRef stage, Store &store,
                              StageReader &reader);

/// For each op of `right`, the op of `left` that the diff pairs it with, if any.
records::Origins originsByDiff(const PrintedStage &left, const PrintedStage &right);

} // namespace stairwell
