#pragma once

#include "compiler_core/records/PassCatalog.pb.h"
#include <llvm/ADT/StringRef.h>

namespace stairwell {

/// Every registered pass and pass pipeline.
records::PassCatalog makePassCatalog();

/// Those in the `--help` of an opt tool.
records::PassCatalog readPassHelp(llvm::StringRef help);

} // namespace stairwell
