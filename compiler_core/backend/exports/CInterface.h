#pragma once

#include "compiler_core/backend/llvm/LlvmProgram.h"

namespace stairwell {

/// The C functions through which programs call an exported model.
class CInterface {
public:
  /// The program must be complete, and not yet optimised.
  CInterface(LlvmProgram &program, llvm::StringRef symbolPrefix);

  /// Stands before each symbol that is not for callers, so that two models do not clash.
  std::string internalPrefix() const { return prefix + "stairwell."; }

  /// Builds the runtime for this model, in the program's context. The program is left with no
  /// public symbol, and calls this runtime.
  std::unique_ptr<llvm::Module> attachRuntime();

  void writeHeader(llvm::raw_ostream &stream) const;
  /// Whether a file is such a header, of any model.
  static bool isOwnHeader(llvm::StringRef path);

private:
  void describeModel(llvm::Module &runtime) const;
  void addPlainEntry(llvm::Module &runtime) const;

  LlvmProgram &program;
  const records::Signature &signature;
  std::string prefix;
  /// Such as run_main_graph, with the prefix.
  std::string entryName;
  /// Whether every input and output has static sizes.
  bool hasPlainEntry = true;
  /// 0 if the size is not static.
  uint64_t poolBytes = 0;
  /// Whether some buffers are in neither an output nor a static pool.
  bool allocates = false;
  bool usesThreads = false;
};

} // namespace stairwell
