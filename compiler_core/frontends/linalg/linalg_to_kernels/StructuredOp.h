#pragma once

#include "compiler_core/frontends/linalg/linalg_to_kernels/Payload.h"

namespace stairwell {

/// A linalg op on tensors, without an `obstacleToKernel`, while its formula is being made.
class StructuredOp {
public:
  /// It checks the op's dynamic sizes.
  StructuredOp(mlir::linalg::LinalgOp op, KnownTensors &known, mlir::OpBuilder &outside);

  /// Each gives a tensor for each result, or null for one that is not used.
  llvm::SmallVector<mlir::Value> asElementwise();
  llvm::SmallVector<mlir::Value> asFolds(llvm::ArrayRef<Accumulation> accumulations);
  /// None, with nothing built, unless register tiles would serve it.
  llvm::SmallVector<mlir::Value> asProduct(const Accumulation &sum);

private:
  /// An operand's tensor or, if its padding can be left out of the fold, the one that was padded.
  struct Operand {
    mlir::Value tensor;
    kernel::Indices indices;
    kernel::Place checks{};
  };

  kernel::Indices indicesOf(mlir::OpOperand &operand) const;
  Operand withoutPadding(mlir::OpOperand &operand, mlir::arith::AtomicRMWKind kind);
  /// The one operand that `value` differs with, or null.
  mlir::OpOperand *soleSourceOf(mlir::Value value);
  bool isFolded(unsigned loop) const;
  bool slides(mlir::AffineExpr index) const;
  Payload payload();
  llvm::SmallVector<mlir::Value> give(llvm::ArrayRef<Accumulation> accumulations,
                                      llvm::ArrayRef<mlir::Value> totals, llvm::StringRef label);
  Access factorAt(mlir::Value factor, const Operand &operand, llvm::ArrayRef<unsigned> axes);

  mlir::linalg::LinalgOp op;
  mlir::OpBuilder &outside;
  Nest nest;
  /// For each operand.
  llvm::SmallVector<Access> accesses;
};

/// Such as "Exp" for `math.exp`, and "Add" for `arith.addf`.
std::string labelOf(mlir::Operation *scalarOp);

} // namespace stairwell
