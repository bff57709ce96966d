#pragma once

#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/records/Rewrites.pb.h"
#include "compiler_core/records/Tensor.pb.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/IR/BuiltinOps.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace stairwell {

/// LLVM IR or assembly, to be read.
struct Listing {
  std::string text;
  /// For each line of the text, the op of the translated MLIR module that it came from, by its
  /// pre-order position; 0, the module, for a line that came from no op.
  std::vector<uint32_t> origins;
  /// What LLVM said as it made the text, about such ops.
  records::Remarks remarks;
};

/// A large constant. LLVM sees only its symbol.
struct Weight {
  std::string symbol;
  /// False if it was elided from the IR.
  std::unique_ptr<ConstantBytes> bytes;
};

/// A module after `convert-krnl-to-llvm`, as LLVM IR. The weights stay in the MLIR context, which
/// must outlive this. One short LLVM pipeline serves both -O0 and -O3.
class LlvmProgram {
public:
  enum class Origins { Dropped, Tracked };

  /// Leaves `module` as it was. The error names an op that is not in the LLVM dialect yet.
  static llvm::Expected<LlvmProgram> translate(mlir::ModuleOp module,
                                               Origins origins = Origins::Dropped);
  LlvmProgram(LlvmProgram &&) noexcept;
  ~LlvmProgram();

  /// Whether `translate` needs no further pass.
  static bool accepts(mlir::ModuleOp module);

  /// The IR as it is now: as translated, or as optimised.
  Listing ir() const;
  void optimize();
  /// Of the IR as it is now.
  llvm::Expected<Listing> assembly() const;

  llvm::Module &module() { return *llvmModule; }
  const krnl::Target &target() const { return machine; }
  llvm::MutableArrayRef<Weight> weights() { return allWeights; }
  /// Unset if `build-entry-point` has not run.
  const std::optional<records::Signature> &signature() const { return entrySignature; }

  /// An error if there is no entry point or a weight was elided.
  llvm::Error checkComplete() const;

private:
  LlvmProgram();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> llvmModule;
  krnl::Target machine;
  std::vector<Weight> allWeights;
  std::optional<records::Signature> entrySignature;
};

} // namespace stairwell
