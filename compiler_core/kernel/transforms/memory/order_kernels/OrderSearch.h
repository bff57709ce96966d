#pragma once

#include "compiler_core/kernel/transforms/memory/Footprint.h"

namespace stairwell::kernel {

struct StretchOrder {
  llvm::SmallVector<mlir::Operation *> ops;
  /// The op that follows the stretch.
  mlir::Operation *next = nullptr;
  int64_t peak = 0, peakBefore = 0;
};

/// The best order that it finds for the steps [first, end), of which there are at most 64.
StretchOrder searchOrder(const Footprint &footprint, int first, int end);

} // namespace stairwell::kernel
