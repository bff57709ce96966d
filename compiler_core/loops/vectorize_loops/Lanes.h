#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"

#include <optional>

namespace stairwell {

/// How each value differs between neighbouring iterations of a loop, which become lanes.
class Lanes {
public:
  explicit Lanes(mlir::scf::ForOp loop);

  /// What an integer gains from one lane to the next: 0 for any value that all lanes share, and
  /// nothing when each lane has a value of its own.
  std::optional<int64_t> stride(mlir::Value value) const;
  bool isUniform(mlir::Value value) const { return stride(value) == 0; }

  /// Why the lanes cannot run together; empty if they can.
  llvm::StringRef obstacle() const { return reason; }

private:
  void visit(mlir::Operation *op);
  std::optional<int64_t> strideOfResult(mlir::Operation *op) const;
  void checkMemory(mlir::scf::ForOp loop);

  llvm::DenseMap<mlir::Value, std::optional<int64_t>> strides;
  llvm::StringRef reason;
};

/// The op that folds each iteration into the loop's `position`th carried value, if that value is a
/// plain reduction.
mlir::Operation *combinerOf(mlir::scf::ForOp loop, unsigned position);

} // namespace stairwell
