#pragma once

#include "compiler_core/support/errors/Observer.h"
#include <llvm/Support/Error.h>

namespace stairwell {

struct Recorded {
  int64_t stages = 0;
  /// How the command ended, unless that was well.
  std::string failure;
};

/// Runs another compiler so that it dumps its passes into a folder that is new or empty, and that
/// can be opened while it fills. A command that `hasFlags` gets no more.
llvm::Expected<Recorded> record(std::vector<std::string> command, const std::string &folder,
                                bool hasFlags, Observer &observer);

} // namespace stairwell
