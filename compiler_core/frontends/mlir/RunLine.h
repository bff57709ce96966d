#pragma once

#include "llvm/ADT/StringRef.h"

#include <llvm/ADT/ArrayRef.h>
#include <string>
#include <vector>

namespace stairwell {

/// The command of a lit test's first RUN line, with its continuation lines joined.
std::string firstRunLine(llvm::StringRef text);

/// The passes, known or not, that the `opt` tools of a command run, in MLIR's pipeline syntax.
std::string pipelineOfCommand(llvm::StringRef command);

/// The words of each command of a pipe.
std::vector<std::vector<std::string>> commandsOf(llvm::StringRef runLine);

/// The `opt` tool that a command starts; empty for any other.
llvm::StringRef toolOf(llvm::ArrayRef<std::string> command);
/// That of the first command, unless it is Stairwell's own.
std::string toolOfRunLine(llvm::StringRef runLine);

/// Whether it is one of the flags that every `opt` tool has from MLIR and LLVM.
bool isToolOption(llvm::StringRef flag);

} // namespace stairwell
