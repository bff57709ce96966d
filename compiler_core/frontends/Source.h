#pragma once

#include "compiler_core/records/Store.pb.h"
#include "compiler_core/support/ir/OwnedModule.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace stairwell {

/// An input that has a default value, and so is a constant unless it is given.
struct DefaultedInput {
  mlir::Type type;
  mlir::DictionaryAttr names;
  /// Null if nothing reads it.
  mlir::Value constant;
};

/// Stage 0: the module of a recipe's file, with its function chosen, its sizes fixed and its target
/// attached.
struct Source {
  OwnedModule module;
  /// Null if the module has no function to call, or is lowered already.
  mlir::func::FuncOp entry;
  /// All but what depends on the pipeline.
  records::Opened opened;
  /// The passes that the file itself names, in MLIR's pipeline syntax.
  std::string offeredPipeline;
  /// Weights that can be mapped from the model's own files.
  std::vector<records::StoredWeight> weightsInFiles;
  std::vector<DefaultedInput> defaultedInputs;
  /// For each node of a model, the names of the tensors that it writes.
  llvm::StringMap<std::vector<std::string>> nodeOutputs;
};

} // namespace stairwell
