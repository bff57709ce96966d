#pragma once

#include "llvm/IR/Module.h"

namespace stairwell {

/// A function of LLVM's OpenMP library, and the one of runtime/Team.h that stands in for it.
struct TeamFunction {
  llvm::StringLiteral openMpName, ownName;
  void *address;
};
llvm::ArrayRef<TeamFunction> teamFunctions();

/// Whether the module uses more of OpenMP than those can do, as an input's own `omp` ops may.
bool needsOpenMp(const llvm::Module &module);

} // namespace stairwell
