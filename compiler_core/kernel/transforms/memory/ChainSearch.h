#pragma once

#include "compiler_core/kernel/transforms/memory/Footprint.h"
#include "compiler_core/loops/ir/Target.h"

namespace stairwell::kernel {

/// Steps of a `Footprint` that run as one `kernel.bands`.
struct PlannedChain {
  int first = 0, last = 0;
  unsigned dim = 0;
  int64_t rows = 0;
  /// The pool while it runs.
  int64_t bytes = 0;
  /// What its kernels are expected to take whole, and what bands add to that or save.
  double cost = 0, extra = 0;
};

/// Sizes and costs each run of a function's steps that can form a chain, for several heights of
/// band.
class ChainSearch {
public:
  struct Step;

  ChainSearch(const Footprint &footprint, const krnl::Target &target);
  ~ChainSearch();

  /// Those that lower the pool or the time, by their last step. `footprint` has the same steps as
  /// the first, and the only joins in a chain are among `copying`.
  std::vector<std::vector<PlannedChain>> chainsIn(const Footprint &footprint,
                                                  const llvm::DenseSet<mlir::Operation *> &copying);

  /// Of all kernels, with whole tensors.
  double wholeCost() const;

private:
  krnl::Target target;
  std::vector<Step> steps;
};

} // namespace stairwell::kernel
