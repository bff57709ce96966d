#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"

namespace stairwell::kernel {

/// What a front end's lowering knows of the values around a formula.
class Buffers {
public:
  virtual ~Buffers() = default;

  /// A contiguous buffer with the tensor's elements.
  virtual mlir::Value bufferOf(mlir::Value tensor) = 0;
  /// A new one for a result of the formula.
  virtual mlir::Value allocate(mlir::OpResult result) = 0;
  /// What a scalar or an index from outside the formula has become.
  virtual mlir::Value scalarOf(mlir::Value outside) = 0;
  /// A constant that can be used in any of the loops.
  virtual mlir::Value index(int64_t value) = 0;
};

/// Builds the loops of a formula just as its schedule says. Without a schedule, or with that of a
/// product whose operands are not packed, they are plain loops that `schedule-loops` may take up.
void emitKernel(FormulaOp formula, Buffers &buffers, mlir::ImplicitLocOpBuilder &builder);

/// Lets `one-shot-bufferize` lower formulas among upstream's ops on tensors, and has the dialects
/// that `emitKernel` uses loaded along with the kernel dialect.
void registerBufferization(mlir::DialectRegistry &registry);

} // namespace stairwell::kernel
