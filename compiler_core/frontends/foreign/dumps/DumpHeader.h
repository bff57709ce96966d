#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace stairwell {

/// The line that MLIR or LLVM prints above a dump, in any of its styles:
///
///     *** IR Dump After CSE *** ('func' operation: @f)
///     // -----// IR Dump After CSE //----- //
///     // -----// IR Dump Before CSE (cse) ('func.func' operation: @f) //----- //
///     ; *** IR Dump After SROAPass on f ***
struct DumpHeader {
  /// The pass's flag. Old headers have only its class's name, which is then spelled like a flag.
  std::string pass;
  /// Given only when the whole module was printed for a pass that ran on a part of it.
  std::string scope;
  /// Newer headers have them: `canonicalize{top-down=true}`.
  std::string options;
  bool before = false;
  bool failed = false;
  bool isLlvm = false;
  /// LLVM's pass changed nothing, so no dump follows.
  bool isOmitted = false;
  /// The whole line, in the log.
  llvm::StringRef line;
};

/// The first header in `text`.
std::optional<DumpHeader> findDumpHeader(llvm::StringRef text);

} // namespace stairwell
