#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/records/Tensor.pb.h"
#include "compiler_core/support/errors/Observer.h"
#include "compiler_core/support/ir/OwnedModule.h"

#include "llvm/Support/Error.h"

namespace stairwell {

using Tensors = std::vector<records::Tensor>;

/// The error allowed by default, as a fraction of the largest value of a tensor.
inline constexpr double defaultBlameTolerance = 1e-3;

/// Does `work` in a child process, so that a crash or an endless loop is just an error, and so that
/// whatever it changes in this process's modules is undone. The time limit is in seconds.
llvm::Expected<Tensors> isolate(llvm::function_ref<llvm::Expected<Tensors>(Observer &)> work,
                                unsigned timeLimit = 0);

/// Runs `pipeline` on a module, finishes it, and runs it.
llvm::Expected<Tensors> compileAndRun(OwnedModule module, const records::Pipeline &pipeline,
                                      const records::Inputs &inputs, Observer &observer);

struct Deviation {
  /// What is wrong with the first tensor that is; empty if they all agree.
  std::string symptom;
  double largestError = 0;
};

/// `tolerance` is a fraction of the largest finite value of each expected tensor.
Deviation deviationOf(llvm::ArrayRef<records::Tensor> actual,
                      llvm::ArrayRef<records::Tensor> expected, double tolerance);

} // namespace stairwell
