#pragma once

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/records/Run.pb.h"
#include "compiler_core/support/errors/Observer.h"
#include "compiler_core/support/ir/OwnedModule.h"

namespace stairwell {

/// Opens a recipe's file and runs its passes in memory, with no snapshots and no lineage.
llvm::Expected<OwnedModule> runRecipe(const records::Recipe &recipe, Observer &observer);

/// Runs the enabled steps of `pipeline`.
llvm::Error runPipeline(mlir::ModuleOp module, const records::Pipeline &pipeline,
                        Observer &observer);

/// Runs whatever passes a module still needs to be translated to LLVM IR, and returns their names.
llvm::Expected<std::vector<std::string>> finishLowering(mlir::ModuleOp module, Observer &observer);

/// A module of any stage as machine code.
class Program {
public:
  /// `functions` gives the addresses of functions that the module only declares.
  static llvm::Expected<Program> compile(OwnedModule module, Observer &observer,
                                         const llvm::StringMap<void *> &functions = {});

  Executable &executable() { return *code; }

  /// Ignores the request's stage, and leaves the compile time for the caller to set.
  llvm::Expected<records::RunResult> run(const records::RunRequest &request, Observer &observer);

private:
  explicit Program(OwnedModule module) : module(std::move(module)) {}

  OwnedModule module;
  std::unique_ptr<Executable> code;
  std::vector<std::string> finishingPasses;
};

} // namespace stairwell
