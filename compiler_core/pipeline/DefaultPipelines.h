#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "llvm/ADT/ArrayRef.h"

namespace stairwell {

/// A recipe's own pipeline, or else that of its level for a module whose ops are in `dialects`.
records::Pipeline pipelineOf(const records::Recipe &recipe, llvm::ArrayRef<std::string> dialects);

/// Only the passes without which such a module cannot become machine code.
records::Pipeline finishingPipeline(llvm::ArrayRef<std::string> dialects);

/// Whether such a module can be translated to LLVM IR as it is.
bool isLowered(llvm::ArrayRef<std::string> dialects);

} // namespace stairwell
