#pragma once

#include "compiler_core/import/onnx/OnnxImport.h"
#include "compiler_core/pipeline/Observer.h"
#include "compiler_core/pipeline/OwnedModule.h"
#include "compiler_core/records/Store.pb.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Stage 0: the module of a recipe's file, with its function chosen, its sizes fixed and its target
/// attached.
struct Source {
  OwnedModule module;
  /// Null if the module has no function to call, or is lowered already.
  mlir::func::FuncOp entry;
  /// All but what depends on the pipeline.
  records::Opened opened;
  /// Weights that can be mapped from the model's own files.
  std::vector<records::StoredWeight> weightsInFiles;
  std::vector<DefaultedInput> defaultedInputs;
  /// For each node of an ONNX file, the names of the tensors that it writes.
  llvm::StringMap<std::vector<std::string>> nodeOutputs;
};

llvm::Expected<Source> openSource(const records::Recipe &recipe, Observer &observer);

/// Gives the signature's outputs the shapes that inference finds, leaving the module as it is.
void inferOutputShapes(Source &source);

/// Whether a file is read as MLIR rather than as ONNX.
bool isMlirFile(llvm::StringRef path);

/// Parses MLIR text that is not on disk. Diagnostics have lines but no file.
llvm::Expected<OwnedModule> parseText(llvm::StringRef text);

} // namespace stairwell
