#pragma once

#include "compiler_core/support/errors/Observer.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// How a child process ended.
struct ChildExit {
  int status = 0;
  /// For one that crashed: what happened and where, as in "Segmentation fault in pass cse".
  std::string fault;
  /// The fault lies with a file, and not with a pass or a kernel.
  bool isFaultOfInput = false;
};

/// Runs `work` in a forked child, which dies with this process, and waits for it. Activities go to
/// the observer that `work` is given. With a time limit in seconds, running out of it is a fault.
/// The caller must not have run a model, whose threads the child would lack.
llvm::Expected<ChildExit> runInChild(llvm::function_ref<int(Observer &)> work,
                                     unsigned timeLimit = 0);

} // namespace stairwell
