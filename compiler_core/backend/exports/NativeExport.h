#pragma once

#include "compiler_core/backend/exports/LinkedModel.h"

// Modules here have been through `convert-krnl-to-llvm`. Each function returns the files written.

namespace stairwell {

using WrittenFiles = llvm::Expected<std::vector<std::string>>;

/// Adds the module of each CPU in turn, so that only one need be in memory.
using AddVersions = llvm::function_ref<llvm::Error(LinkedModel &)>;

/// Optimised LLVM IR or assembly, which only declares the weights.
WrittenFiles exportListing(mlir::ModuleOp module, bool isAssembly, llvm::StringRef path);

struct BinaryOptions {
  bool isShared = true;
  bool hasWeightsFile = false;
  std::string symbolPrefix;
};

/// An object or a library, with a C header and perhaps its weights beside it.
WrittenFiles exportBinary(AddVersions addVersions, const BinaryOptions &options,
                          llvm::StringRef path);

} // namespace stairwell
