#pragma once

#include "compiler_core/frontends/Dumps.h"
#include <llvm/Support/Error.h>

namespace stairwell {

// The stages in a log of MLIR's or LLVM's passes, in a `--mlir-print-ir-tree-dir` folder, or in a
// folder that `record` has filled. Nothing is parsed, so any dialect and syntax will do.

/// In a folder that `record` fills.
inline constexpr llvm::StringLiteral recordedLogName = "dumps.log";

/// Whether `path` is such a log or folder.
bool isDumpLog(llvm::StringRef path);

/// Only logs with "before" dumps hold the input.
llvm::Expected<DumpsListed> listDumpLog(llvm::StringRef path, DumpSink sink);

/// The whole program at a dump: the last dump of the module, with the later dumps of its functions
/// put in their places. Stray lines are left out. `earlier` gives the dump of the stage before.
llvm::Expected<std::string>
textOfDump(const records::Dump &dump,
           llvm::function_ref<const records::Dump *(const records::Dump &)> earlier);

} // namespace stairwell
