#pragma once

#include "compiler_core/loops/ir/KrnlOps.h"

namespace stairwell::krnl {

/// Unrolling beyond this is taken for a slip, since it would stall the compiler.
inline constexpr int64_t mostUnrolledCopies = 4096;

/// One loop of a nest after its schedule. The loops that came from one range form a chain from
/// coarse to fine: each runs from the variable of the one before it through one step of that one,
/// and the finest, whose step is 1, is the range's induction variable.
struct ScheduledLoop {
  /// The position of its range after `with`.
  unsigned range = 0;
  int64_t step = 1;
  /// The most iterations that it can have, if that is known.
  std::optional<int64_t> mostIterations;
  /// How many times the body is repeated; 1 if it is not unrolled.
  int64_t unrollFactor = 1;
  bool unrollsFully = false;
  /// 0 if it is not vectorised.
  int64_t vectorWidth = 0;
  /// The same op for all the loops that are shared among threads together.
  ParallelOp parallel;
};

/// The loops that a nest runs, outermost first. Reports why a schedule is malformed.
mlir::FailureOr<llvm::SmallVector<ScheduledLoop>> resolveSchedule(IterateOp nest);

} // namespace stairwell::krnl
