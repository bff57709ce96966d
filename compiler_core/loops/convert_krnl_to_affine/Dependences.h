#pragma once

#include "compiler_core/loops/ir/ScheduledLoops.h"

namespace stairwell {

/// Two ops that may touch one element, in iterations that a schedule swaps or runs at once.
struct BrokenDependence {
  /// In the order of the ranges after `with`.
  mlir::Operation *earlier = nullptr, *later = nullptr;
  bool isConcurrent = false;
  /// False if that hangs on a condition, or on an index that is not linear.
  bool isCertain = false;
};

/// A certain one if there is any. Sums, products and the like may be taken in any order.
std::optional<BrokenDependence> findBrokenDependence(krnl::IterateOp nest,
                                                     llvm::ArrayRef<krnl::ScheduledLoop> loops);

} // namespace stairwell
