#pragma once

#include "compiler_core/session/blame/FaultyStep.h"
#include "compiler_core/support/FileBatch.h"

namespace stairwell {

/// Shrinks the input of a tool's pass for as long as that fails, crashes, hangs or changes the
/// outputs as it did. Adds it to `files` as `path`.
llvm::Expected<records::Reduced> reduceToolInput(Session &session, const FaultyStep &fault,
                                                 const std::string &path, FileBatch &files);

} // namespace stairwell
