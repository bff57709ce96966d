#pragma once

// The parts of LLVM that are started or loaded at run time. They are beside the MLIR library that
// this process uses, wherever that has been moved.

#include "llvm/ADT/StringRef.h"

namespace stairwell {

std::string linkerPath();

/// Of a library such as "libmlir_runner_utils".
std::string llvmLibraryPath(llvm::StringRef name);

} // namespace stairwell
