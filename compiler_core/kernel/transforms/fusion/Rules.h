#pragma once

#include "compiler_core/kernel/ir/Steering.h"

#include "mlir/IR/PatternMatch.h"

// What the two ways of fusing share. Fusion.cpp tells how they work together.
#include "compiler_core/kernel/transforms/fusion/Fusion.h"

namespace stairwell::kernel {

inline constexpr llvm::StringLiteral fusionTopic = "fusion";
/// Larger kernels run out of registers, and are shared less.
inline constexpr unsigned mostScalarOps = 128;

/// Says why two formulas stay apart. Null if nothing speaks against joining them.
using Obstacle = const char *;
inline constexpr Obstacle tooManyOps = "together they would have more than 128 scalar ops";
inline constexpr Obstacle forbidden = "fusing it was forbidden";

enum class Anchor { None, Product, Window, Reduction, Transform };

Anchor anchorOf(const Formula &formula);
/// It counts no further than the limit.
unsigned scalarOpsIn(FormulaOp formula);
mlir::Location fusedLocation(llvm::ArrayRef<FormulaOp> formulas);
/// A choice of loops was made for another body, but tiles and packed weights still hold.
void keepAnchorsSchedule(FormulaOp formula, ScheduleAttr before);

/// Lets anchors take in their followers: products and windows first, and then reductions.
void fuseFollowers(mlir::Operation *scope);
/// Spares a division for each element, and is the form that attention takes.
void scaleSoftmaxByReciprocal(mlir::Operation *scope);
/// Splits a long sum down the columns of a wide array into two kernels.
void sumColumnsInBlocks(mlir::Operation *scope);
/// Joins each softmax to the products before and after it, where they are an `Attention`.
void fuseAttention(mlir::Operation *scope, Roles roleOf);
/// In an attention, masks that are made of positions and paddings are computed and no longer read.
void computeMasks(FormulaOp op, Roles roleOf, mlir::PatternRewriter &rewriter);
void transposeMasks(FormulaOp op, mlir::PatternRewriter &rewriter);
/// Why `reader` does not follow in the kernel of `anchor`.
Obstacle obstacleToFollowing(FormulaOp anchor, FormulaOp reader);
/// Why a formula without an anchor does not move into a reader.
Obstacle obstacleToMoving(FormulaOp producer);

} // namespace stairwell::kernel
