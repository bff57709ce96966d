#pragma once

#include "compiler_core/backend/exports/WeightsFile.h"
#include "compiler_core/backend/llvm/LlvmProgram.h"

namespace stairwell {

/// The C functions through which programs call an exported model.
class CInterface {
public:
  /// `tag` follows a second name of each function that onnx-mlir's sessions look for.
  CInterface(records::Signature signature, llvm::StringRef symbolPrefix, llvm::StringRef tag);

  /// Stands before each symbol that is not for callers, so that two models do not clash.
  std::string internalPrefix() const { return prefix + "stairwell."; }

  /// Takes the code for one more CPU, which must be complete and not yet optimised. It is left with
  /// no public symbol, and calls the runtime. Returns the prefix of its own symbols.
  std::string addVersion(LlvmProgram &program);

  /// `mapped` is null if the weights are linked in; otherwise its file will be called `name`.
  std::unique_ptr<llvm::Module> buildRuntime(llvm::LLVMContext &context, const WeightsFile *mapped,
                                             llvm::StringRef name) const;

  void writeHeader(llvm::raw_ostream &stream, llvm::StringRef weightsName) const;
  /// Whether a file is such a header, of any model.
  static bool isOwnHeader(llvm::StringRef path);

  const krnl::Target &target() const { return versions.front().target; }

  const records::Signature signature;
  /// Such as run_main_graph, with the prefix.
  const std::string entryName;
  bool usesOpenMp = false;

private:
  struct Version {
    krnl::Target target;
    std::string entry, features;
  };

  void describeModel(llvm::Module &runtime, uint64_t weightBytes) const;
  void describeVersions(llvm::Module &runtime) const;
  void addPlainEntry(llvm::Module &runtime) const;

  std::string prefix, tag;
  std::vector<Version> versions;
  /// Whether every input and output has static sizes.
  bool hasPlainEntry = true;
  /// The largest of any version; 0 if the size is not static.
  uint64_t poolBytes = 0;
  /// Whether some buffers are in neither an output nor a static pool.
  bool allocates = false;
  int threads = 1;
};

} // namespace stairwell
