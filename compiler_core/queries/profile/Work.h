#pragma once

#include "compiler_core/memory/pooling/SizeEvaluator.h"

namespace stairwell {

/// What one execution of an op does. Each figure is absent if it depends on data.
struct Work {
  /// One for each floating-point operation, be it an addition or an exponential; two for a
  /// multiply-add. Both sides of a branch count, but not a loop that may be skipped, as Winograd's
  /// fallback is.
  std::optional<double> flops;
  /// The bytes read plus the bytes written, each counted once: the least traffic that it can have.
  std::optional<double> bytes;
  /// The whole size of the constants that a call is given.
  double weightBytes = 0;
};

/// Counts the work of a loop nest or a call from its IR.
Work workOf(mlir::Operation *op, pooling::SizeEvaluator &sizes,
            mlir::SymbolTableCollection &symbols);

} // namespace stairwell
