#pragma once

#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/records/Schedules.pb.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/session/schedules/LoneKernel.h"

#include "llvm/ADT/MapVector.h"

namespace stairwell {

/// The kernels of a recipe, ready to be tried one at a time with any schedule.
class KernelBench {
public:
  /// The session's last one, if only the recipe's schedules have changed since.
  static llvm::Expected<std::shared_ptr<KernelBench>> of(const records::Recipe &recipe,
                                                         Session &session);

  KernelBench(OwnedModule model, std::string stage, std::string name);

  llvm::Expected<records::Schedules> list(const records::Steering &steering);
  /// The same for one key: its kernel, and then any part of it.
  llvm::Error describe(llvm::StringRef key, const records::Steering &steering,
                       records::Schedules &into);

  /// A kernel as machine code that has run, and given the right results.
  struct Checked {
    std::unique_ptr<LoneKernel::Version> version;
    double error = 0;
    bool isAgainstDefault = false;
  };
  /// `key` is not that of a part.
  llvm::Expected<Checked> build(llvm::StringRef key, const records::Steering &steering,
                                const records::Inputs &inputs, Observer &observer);
  llvm::Expected<records::Trial> attempt(const records::TrialRequest &request, Observer &observer);

  /// What other kernels of a model would push out of the caches between two runs of one.
  size_t evictedBytes() const { return 2 * target.l2Bytes; }

private:
  struct Kernel {
    llvm::SmallVector<kernel::FormulaOp> formulas;
    std::optional<LoneKernel> lone;
    std::optional<std::vector<records::Tensor>> inputs, expected;
    bool expectsDefault = false;

    LoneKernel &alone() { return lone ? *lone : lone.emplace(formulas.front()); }
  };

  llvm::Expected<kernel::ScheduleAttr> scheduleOf(llvm::StringRef key,
                                                  const records::Steering &steering);
  llvm::Error captureInputs(const records::Inputs &inputs, Observer &observer);
  llvm::Expected<std::vector<records::Tensor>> run(Kernel &kernel, Executable &code);

  OwnedModule model;
  const OpIds ids;
  const krnl::Target target;
  const std::string stage, name;
  llvm::MapVector<std::string, Kernel, llvm::StringMap<unsigned>> kernels;
  /// From the key of a part to that of its kernel.
  llvm::StringMap<std::string> wholes;
  std::optional<std::string> capturedFor;
};

} // namespace stairwell
