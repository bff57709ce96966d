#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/support/errors/Observer.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

class CycleWatch;

/// The passes in MLIR's pipeline syntax, known or not: `func.func(a,b)` gives `func.func(a)` and
/// `func.func(b)`.
std::vector<std::string> splitPipeline(llvm::StringRef text);

/// One step for each of those. Unknown passes and options are errors.
llvm::Expected<records::Pipeline> parsePipeline(llvm::StringRef text);

/// The enabled passes in that syntax: Stairwell's, or the tool's.
std::string pipelineText(const records::Pipeline &pipeline);
std::string toolPipelineText(const records::Pipeline &pipeline);

/// "cse" for `func.func(cse{...})`, and "edit" for an edit.
llvm::StringRef stepName(const records::Step &step);

/// The line that a pass was registered with.
llvm::StringRef stepSummary(const records::Step &step);

/// Runs a step's pass, and verifies the result. Diagnostics name `stage` as the pass's input.
llvm::Error runPass(mlir::ModuleOp module, const records::Step &step, Observer &observer,
                    llvm::StringRef stage = "");
/// The same, under a watch of the caller's.
llvm::Error runPass(mlir::ModuleOp module, const records::Step &step, Observer &observer,
                    const CycleWatch &watch, llvm::StringRef stage = "");

} // namespace stairwell
