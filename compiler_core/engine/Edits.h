#pragma once

#include "compiler_core/stages/StageReader.h"

namespace stairwell {

struct Edit {
  OwnedModule module;
  records::Origins origins;
};

/// Parses the edited text of a stage, and binds its weights. A weight whose type no longer fits its
/// bytes is an error at its line. With no stage, it only parses.
llvm::Expected<OwnedModule> parseEdit(llvm::StringRef text, llvm::StringRef stage, Store &store);

/// For an edit that was made on this very stage, so that its text is the result.
/// Also carries lineage across: text has no locations, so each op takes the place of the op whose
/// line the diff pairs its own with, and a new op that of the op around it.
llvm::Expected<Edit> readEdit(llvm::StringRef text, llvm::StringRef stage, Store &store,
                              StageReader &reader);

/// The steps in effect: the passes that pipelineOf gives, with the recipe's edits in their places.
records::Pipeline stepsOf(const records::Recipe &recipe, llvm::ArrayRef<std::string> workLeft);

/// What an edit of a stage has to remember of it.
llvm::Expected<records::EditBase> editBaseOf(llvm::StringRef stage, StageReader &reader);

/// Makes the changes of an edit in a module that need not be its base. Where they no longer fit,
/// the error has a line of the edited text, and the module is of no use.
llvm::Error applyEditAgain(mlir::ModuleOp module, const records::Step &edit);

} // namespace stairwell
