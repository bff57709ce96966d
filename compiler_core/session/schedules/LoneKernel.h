#pragma once

#include "compiler_core/backend/jit/Executable.h"
#include "compiler_core/kernel/ir/Steering.h"
#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/support/ir/Blobs.h"

namespace stairwell {

/// A formula as a module of its own. It shares its model's context and weights.
class LoneKernel {
public:
  /// One way to run it. The weights that were packed for it go with it.
  class Version {
  public:
    explicit Version(mlir::ModuleOp copy) : module(copy) {}
    Version(const Version &) = delete;
    Version &operator=(const Version &) = delete;
    ~Version();

    /// Unlike a pipeline, it frees none of the weights that its module ceases to use.
    llvm::Error run(llvm::ArrayRef<records::Step> steps);

    mlir::OwningOpRef<mlir::ModuleOp> module;
    std::unique_ptr<Executable> code;

  private:
    std::vector<Blob *> ownWeights;
  };

  explicit LoneKernel(kernel::FormulaOp formula);

  /// Those of the default pipeline for such work, from that pass on.
  static std::vector<records::Step> stepsFrom(llvm::StringRef first,
                                              llvm::ArrayRef<std::string> work = {"linalg"},
                                              records::Recipe::Level level = records::Recipe::O3);
  /// What a formula takes from outside, constants aside: the inputs of its module.
  static llvm::SmallVector<mlir::Value> inputsOf(kernel::FormulaOp formula);

  /// As far as packing. `parts` has the schedules of the kernels that this makes.
  llvm::Expected<std::unique_ptr<Version>> pack(kernel::ScheduleAttr schedule,
                                                const records::Steering &parts) const;
  /// With no schedule, in plain loops.
  llvm::Expected<std::unique_ptr<Version>> compile(kernel::ScheduleAttr schedule,
                                                   const records::Steering &parts) const;

private:
  llvm::Expected<std::unique_ptr<Version>> lower(kernel::ScheduleAttr schedule,
                                                 const records::Steering &parts,
                                                 llvm::ArrayRef<records::Step> steps) const;

  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace stairwell
