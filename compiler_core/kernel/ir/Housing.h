#pragma once

#include "compiler_core/kernel/ir/PartOps.h"

namespace stairwell::kernel {

/// Whether a kernel can write or read a tensor that lies inside a larger buffer.
bool followsAnyStrides(FormulaOp op);

/// Which tensors of a block lie inside the buffer of a `kernel.assemble`.
class Housing {
public:
  struct Home {
    /// The result of the outermost one.
    mlir::Value whole;
    llvm::SmallVector<int64_t, 4> corner;
  };

  Housing() = default;
  /// As if the ops in `copying` had no parts in place.
  explicit Housing(mlir::Block &block, const llvm::DenseSet<mlir::Operation *> &copying = {});

  /// Puts one part in place, and otherwise says why it cannot be. Those of later ops come first.
  const char *house(AssembleOp op, unsigned part, llvm::ArrayRef<int64_t> corner);
  void evict(mlir::Value tensor) { homes.erase(tensor); }

  /// Null for a tensor that has a buffer of its own.
  const Home *homeOf(mlir::Value tensor) const;
  mlir::Value wholeOf(mlir::Value tensor) const;

private:
  const char *obstacleIn(mlir::Value tensor, mlir::Value whole) const;
  mlir::Value outside(mlir::Value tensor) const;

  llvm::DenseMap<mlir::Value, Home> homes;
};

} // namespace stairwell::kernel
