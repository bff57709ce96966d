#pragma once

#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// Adds the stages that a file holds as text to the store, without reading their IR.
llvm::Expected<std::vector<records::Stage>> addRecordedStages(const records::Recipe &recipe,
                                                              Store &store, StageReader &reader);

/// Adds the text of a file that does not parse, so that its errors have lines to point at.
llvm::Expected<records::Stage> addUnparsedInput(const records::Recipe &recipe, Store &store);

} // namespace stairwell
