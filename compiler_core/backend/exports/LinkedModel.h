#pragma once

#include "compiler_core/backend/exports/CInterface.h"
#include "compiler_core/backend/exports/Linker.h"

namespace stairwell {

/// The code for one or more CPUs, with the weights and the C interface. Its files are temporary,
/// and last while it does.
class LinkedModel {
public:
  struct Options {
    bool isShared = true;
    std::string symbolPrefix{}, tag{};
    /// The name of a separate file for the weights; empty to link them in.
    std::string weightsName{};
  };
  explicit LinkedModel(Options options) : options(std::move(options)) {}

  /// Compiles a module that has been through `convert-krnl-to-llvm`, and keeps nothing of it.
  llvm::Error add(mlir::ModuleOp module);

  /// After all are added. Gives the path of the library or the object.
  llvm::Expected<std::string> link();

  const CInterface &interface() const { return *cInterface; }
  const std::string &weightsPath() const { return weights->path; }

  const Options options;

private:
  llvm::Error addWeights();

  Linker linker;
  std::optional<CInterface> cInterface;
  std::optional<WeightsFile> weights;
};

/// The bytes of a file, read a piece at a time. `failure` is set if they cannot be.
FileContent contentOfFile(std::string path, std::optional<WriteFailure> &failure);

} // namespace stairwell
