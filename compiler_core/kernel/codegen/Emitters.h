#pragma once

#include "compiler_core/kernel/ir/PartOps.h"

namespace stairwell::kernel {

/// What a front end's lowering knows of the values around a formula.
class Buffers {
public:
  virtual ~Buffers() = default;

  /// A contiguous buffer with the tensor's elements.
  virtual mlir::Value bufferOf(mlir::Value tensor) = 0;
  /// A new one for a result of the formula.
  virtual mlir::Value allocate(mlir::OpResult result) = 0;
  /// For a tensor that is not just what its buffer holds: what to add to an index on each axis,
  /// or null for an axis that is whole. Otherwise empty.
  virtual llvm::SmallVector<mlir::OpFoldResult> shiftsOf(mlir::Value) { return {}; }
  /// Ends the life of a `memref.alloc` that an emitter made, unless a later pass sees to that.
  virtual void release(mlir::Value) {}
  /// What a scalar or an index from outside the formula has become.
  virtual mlir::Value scalarOf(mlir::Value outside) = 0;
  /// A constant that can be used in any of the loops.
  virtual mlir::Value index(int64_t value) = 0;
};

/// The points [first, first + count) of one of a formula's dimensions.
struct Band {
  unsigned dim = 0;
  mlir::Value first, count;
};

/// Builds the loops of a formula just as its schedule says. Without a schedule, or with that of a
/// product whose operands are not packed, they are plain loops that `schedule-loops` may take up.
void emitKernel(FormulaOp formula, Buffers &buffers, mlir::ImplicitLocOpBuilder &builder,
                std::optional<Band> band = std::nullopt);

/// Builds the loop over a chain's rounds.
void emitBands(BandsOp op, Buffers &buffers, mlir::ImplicitLocOpBuilder &builder);

/// Lets `one-shot-bufferize` lower formulas among upstream's ops on tensors, and has the dialects
/// that `emitKernel` uses loaded along with the kernel dialect.
void registerBufferization(mlir::DialectRegistry &registry);

} // namespace stairwell::kernel
