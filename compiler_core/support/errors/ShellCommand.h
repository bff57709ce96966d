#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <string>

namespace stairwell {

/// A command that a POSIX shell splits into just these words.
std::string shellCommand(llvm::ArrayRef<std::string> words);

} // namespace stairwell
