#pragma once

#include "compiler_core/backend/exports/NativeExport.h"

namespace stairwell {

/// The name of a Python module for the model in that file.
std::string moduleNameFor(llvm::StringRef modelFile);

/// Writes a package of the module `name` into `folder`, which is made if need be.
WrittenFiles exportWheel(AddVersions addVersions, llvm::StringRef name, llvm::StringRef folder);

} // namespace stairwell
