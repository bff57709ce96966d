#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace stairwell {

/// The command of a lit test's first RUN line, with its continuation lines joined.
std::string firstRunLine(llvm::StringRef text);

/// The passes, known or not, that the `opt` tools of a command run, in MLIR's pipeline syntax.
std::string pipelineOfCommand(llvm::StringRef command);

} // namespace stairwell
