#pragma once

#include "compiler_core/dialects/krnl/KrnlOps.h"
#include "compiler_core/passes/convert_onnx_to_krnl/Lowering.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Formula.h"

namespace stairwell {

/// Builds the scalar code of a formula's terms, each once for a point of the loops.
class TermBuilder {
public:
  /// Allocates the result and finds the buffers, so it is made outside any loop, once the formula's
  /// dimensions are final.
  TermBuilder(const Formula &formula, Lowering &lowering);

  /// Builds a nest over `dimensions`. Returns null if there are none.
  krnl::IterateOp forEachPoint(llvm::ArrayRef<unsigned> dimensions,
                               llvm::function_ref<void()> body);
  /// Says where a dimension stands, for a caller that builds its own loops.
  void setIndex(mlir::AffineExpr dimension, mlir::Value index);
  /// Computes the result at the current point of the outer dimensions, and stores it. `given` is
  /// the value of the formula's Given term.
  void storeResult(mlir::Value given = nullptr);

  mlir::Value bufferOf(const Term *element) const { return buffers.lookup(element); }
  llvm::SmallVector<mlir::Value> indicesOf(const Term *term);

private:
  mlir::Value valueOf(const Term *term);
  mlir::Value build(const Term *term);
  mlir::Value buildGuarded(const Term *term);
  mlir::Value buildReduction(const Term *term);
  mlir::Value buildWindow(const Term *term);
  mlir::Value fold(const Term *term, llvm::ArrayRef<unsigned> dimensions,
                   llvm::ArrayRef<mlir::OpFoldResult> lowers,
                   llvm::ArrayRef<mlir::OpFoldResult> uppers);
  mlir::Value finishFold(const Term *term, mlir::Value total, mlir::Value count);
  onnx::Size pointsOf(llvm::ArrayRef<unsigned> dimensions) const;
  void hoist(const Term *term);
  void store(mlir::Value value);
  mlir::Value indexOf(mlir::AffineExpr expression);
  llvm::SmallVector<mlir::OpFoldResult> boundsOf(llvm::ArrayRef<unsigned> dimensions);

  const Formula &formula;
  Lowering &lowering;
  mlir::ImplicitLocOpBuilder &builder;
  bool hasFma;
  llvm::SmallVector<mlir::Value> point, symbols;
  llvm::DenseMap<const Term *, mlir::Value> buffers, values;
  /// A costly term that a reduction and the result both need waits in the result's buffer.
  const Term *parked = nullptr;
  bool isParked = false;
};

} // namespace stairwell
