#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace stairwell {

/// Adds every upstream dialect and extension, and Stairwell's own dialects.
void registerDialects(mlir::DialectRegistry &registry);

/// Adds every upstream pass and Stairwell's own to the global registry. Safe to call again.
void registerPasses();

/// Those dialects, and the ones of the plugins that have been loaded.
mlir::DialectRegistry &allDialects();

/// Loads shared libraries with MLIR's own plugin interface.
llvm::Error loadPlugins(llvm::ArrayRef<std::string> passPlugins,
                        llvm::ArrayRef<std::string> dialectPlugins);

/// The options that load those plugins again.
llvm::ArrayRef<std::string> pluginArguments();

} // namespace stairwell
