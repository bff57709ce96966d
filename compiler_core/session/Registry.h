#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Registers the front ends, and every dialect and pass, upstream's too. A program calls it before
/// anything else of the compiler's; calling it again does nothing.
void registerCompiler();

/// Loads shared libraries with MLIR's own plugin interface.
llvm::Error loadPlugins(llvm::ArrayRef<std::string> passPlugins,
                        llvm::ArrayRef<std::string> dialectPlugins);

/// The options that load those plugins again.
llvm::ArrayRef<std::string> pluginArguments();

} // namespace stairwell
