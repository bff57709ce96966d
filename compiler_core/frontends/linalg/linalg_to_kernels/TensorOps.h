#pragma once

#include "compiler_core/frontends/linalg/linalg_to_kernels/KnownTensors.h"

namespace stairwell {

/// Patterns that make formulas of the pads, slices, concats and fills of the tensor dialect.
void addTensorOpPatterns(mlir::RewritePatternSet &patterns, KnownTensors &known);

/// One that replaces an op by what it makes of what is known so far.
template <typename Op>
struct KernelMakingPattern : mlir::OpRewritePattern<Op> {
  KernelMakingPattern(mlir::MLIRContext *context, KnownTensors &known)
      : mlir::OpRewritePattern<Op>(context), known(known) {}

  KnownTensors &known;
};

} // namespace stairwell
