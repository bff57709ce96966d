#pragma once

#include "compiler_core/frontends/Source.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace stairwell {

/// A resource blob whose bytes are mapped from one of the model's external-data files.
struct MappedWeight {
  std::string key;
  /// Absolute, with links resolved.
  std::string path;
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct ImportedModel {
  /// Verified. Its function is @main_graph.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::vector<MappedWeight> mappedWeights;
  std::vector<DefaultedInput> defaultedInputs;
  /// The files of its external data.
  std::vector<std::string> dataFiles;
  /// For each node's name, the names of the tensors that it writes.
  llvm::StringMap<std::vector<std::string>> nodeOutputs;
};

/// Reads the ONNX file at `path`, with its external data, into ops of the newest opset. An op that
/// Stairwell does not know becomes an onnx.Custom, so that the model can still be explored. An
/// error starts with the path, and names its cause and the node or tensor.
llvm::Expected<ImportedModel> importOnnx(llvm::StringRef path, mlir::MLIRContext &context);

} // namespace stairwell
