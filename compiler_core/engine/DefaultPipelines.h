#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// The names of the front ends whose passes a module needs, and then "loops" for those that all
/// share. Empty if it can be translated to LLVM IR as it is.
std::vector<std::string> workLeftIn(mlir::ModuleOp module);

/// A recipe's own pipeline, or else that of its level for a module with this work left.
records::Pipeline pipelineOf(const records::Recipe &recipe, llvm::ArrayRef<std::string> workLeft);

/// Only the passes without which such a module cannot become machine code.
records::Pipeline finishingPipeline(llvm::ArrayRef<std::string> workLeft);

/// By a pass's name, the phase that the default pipeline runs it in. Empty for one of any phase.
llvm::StringMap<llvm::StringRef> phasesOfPasses(llvm::ArrayRef<std::string> workLeft);

} // namespace stairwell
