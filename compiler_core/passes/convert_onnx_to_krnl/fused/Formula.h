#pragma once

#include "compiler_core/dialects/onnx/Shapes.h"

#include "mlir/IR/AffineExpr.h"

#include <deque>

namespace stairwell {

using Indices = llvm::SmallVector<mlir::AffineExpr, 4>;

/// One element of a tensor, at indices that are expressions of a formula's dimensions and symbols.
struct Term {
  enum class Kind {
    /// In the tensor's buffer.
    Element,
    Constant,
    /// The tensor's elementwise op, applied to the operands.
    Scalar,
    /// The first operand where each index is within its size in `shape`, and otherwise the second.
    Guarded,
    /// The operand, folded over the inner dimensions.
    Reduction,
    /// The operand, or the product of the two, folded over the cells of a window.
    Window,
    /// What the kernel's own algorithm gives: a contraction's sum, or a cell of a Winograd tile.
    Given,
  };

  Kind kind;
  mlir::Value tensor;
  Indices indices;
  /// What `indices` run over. For an Element it has fewer axes than the tensor once they merge.
  onnx::Shape shape;
  /// Null for an absent one.
  llvm::SmallVector<Term *, 2> operands;
  /// A Window's own dimensions: one for each spatial axis, then any for channels.
  llvm::SmallVector<unsigned, 4> cells;
};

/// What a group of fused ops computes for one element of its result, as a graph of terms. Ops that
/// only move data leave no term: they become index arithmetic.
class Formula {
public:
  /// `group` is an `onnx.Fused`, or one op that stands alone.
  Formula(mlir::Operation *group, onnx::Shapes &shapes);

  /// Where the result goes, and what it is.
  Term *destination = nullptr;
  Term *result = nullptr;
  /// Null unless the group has a contraction or a Winograd output.
  Term *given = nullptr;

  /// The dimensions that the kernel's outer loops run over, and those of its reductions. Axes of
  /// size 1 have no dimension.
  llvm::SmallVector<unsigned> outer, inner;
  onnx::Shape extents;
  onnx::Shape symbols;
  std::deque<Term> terms;

  /// A new dimension that runs from 0 to `extent`.
  mlir::AffineExpr addDimension(onnx::Size extent);
  Term *termOf(mlir::Value tensor, const Indices &indices);
  /// A term that is read from the tensor's buffer, even if it is a constant.
  Term *elementOf(mlir::Value tensor, const Indices &indices);
  /// The indices in a tensor of shape `from` that broadcasts to `to`.
  Indices broadcast(llvm::ArrayRef<mlir::AffineExpr> indices, llvm::ArrayRef<onnx::Size> from,
                    llvm::ArrayRef<onnx::Size> to);
  /// Follows ops of the group that only rearrange a tensor, to the tensor that holds its elements.
  std::pair<mlir::Value, Indices> sourceOf(mlir::Value tensor, Indices indices);

  /// Makes one of each run of neighbours in `dimensions` that every buffer holds in that order, so
  /// that loops are fewer and longer. Given terms take the merged dimension in the last one's
  /// place.
  void merge(llvm::SmallVectorImpl<unsigned> &dimensions);

private:
  bool holds(mlir::Operation *op) const;
  mlir::AffineExpr expressionOf(onnx::Size size);
  Term *add(Term term);
  Term *buildTerm(mlir::Value tensor, const Indices &indices);
  Term *buildPadded(mlir::Operation *pad, const Indices &indices);
  Term *buildPacked(mlir::Operation *pack, const Indices &indices);
  Term *buildWindow(mlir::Operation *op, const Indices &indices);
  bool canMerge(const Term &term, unsigned major, unsigned minor) const;

  mlir::Operation *group;
  onnx::Shapes &shapes;
  Indices domain;
  llvm::DenseMap<mlir::Value, llvm::SmallVector<std::pair<Indices, Term *>, 1>> known;
};

/// The ops of an `onnx.Fused`, or the op that stands alone.
llvm::SmallVector<mlir::Operation *> opsOfGroup(mlir::Operation *group);

} // namespace stairwell
