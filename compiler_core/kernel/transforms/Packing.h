#pragma once

#include "compiler_core/kernel/schedule/Scheduler.h"

#include "mlir/IR/PatternMatch.h"

namespace stairwell::kernel {

/// Lays out the operands of each product in `module` as its schedule needs them. A product without
/// a schedule gets one first, and so do the kernels that packing makes.
mlir::LogicalResult packOperands(mlir::Operation *module, bool allowsWinograd);

/// What the patterns of packing share.
struct Packing {
  Scheduler scheduler;
  /// The kernels that they have made, and that may still take in their producers.
  llvm::SmallVector<FormulaOp> copies{};
  bool hasFailed = false;
};

/// Replaces a 3x3 convolution by transforms around matrix products, where its schedule says so.
void addWinogradPattern(mlir::RewritePatternSet &patterns, Packing &packing);

/// Makes a product read its right operand from `panels`, which is [batch..., panels, depth, width].
void usePanels(const Product &product, const Formula &formula, mlir::Value panels,
               const Extents &sizes, mlir::RewriterBase &rewriter);

/// An index from outside any formula: `expression` of the values of `symbols`.
mlir::OpFoldResult computeSize(mlir::ImplicitLocOpBuilder &builder, mlir::AffineExpr expression,
                               const Symbols &symbols);

/// Those of a tensor that has a static shape.
Extents staticSizesOf(mlir::Value tensor);

} // namespace stairwell::kernel
