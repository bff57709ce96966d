#pragma once

#include "compiler_core/support/Scratch.h"

#include "mlir/IR/AsmState.h"
#include "llvm/Support/MemoryBuffer.h"

// Keeps weights that no pass is working on out of the process's memory.

namespace stairwell {

/// While weights are made or written, the pages of this mapped file leave the process now and then.
void pageOutWhileDeriving(std::weak_ptr<const void> owner, llvm::StringRef mapping);
void pageOutWhileDeriving(const std::shared_ptr<llvm::MemoryBuffer> &file);

/// So many bytes of weights were made or written. It is what "now and then" counts.
void noteWeightWork(int64_t bytes);

/// While one lives, large new weights go to temporary files. For a model that will not run here.
class WeightSpill {
public:
  WeightSpill();
  WeightSpill(const WeightSpill &) = delete;
  WeightSpill &operator=(const WeightSpill &) = delete;
  ~WeightSpill();

  /// The same bytes. They stay where they are if no spill lives, or if its disk is full.
  static mlir::AsmResourceBlob take(mlir::AsmResourceBlob blob);

private:
  ScratchFolder folder;
};

} // namespace stairwell
