#pragma once

#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/Window.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"

namespace stairwell::onnx {

/// What the patterns that make one function's kernels share.
class KernelMaking {
public:
  KernelMaking(mlir::FunctionOpInterface function, Choice isChosen);

  /// A constant, or the one `onnx.Index` for this size. That stands right after what it is read
  /// from, so any kernel can use it, and equal sizes are equal values.
  mlir::OpFoldResult indexFor(Size size, GraphBuilder &graph);
  /// Keeps what `op` requires of its sizes, as `onnx.Check` ops in its place.
  void keepRequirements(mlir::Operation *op, GraphBuilder &graph);

  Choice isChosen;

private:
  using Key = std::pair<const Polynomial *, int64_t>;

  mlir::Block &entry;
  llvm::DenseMap<Key, mlir::Value> indices;
  llvm::DenseSet<Key> checkedAtEntry;
};

/// The formula that takes an op's place, while it is being made.
class KernelDraft : public kernel::FormulaBuilder {
public:
  KernelDraft(mlir::Operation *op, GraphBuilder &graph, KernelMaking &making)
      : FormulaBuilder(op->getLoc()), op(op), graph(graph), shapes(graph.shapes), making(making) {}

  /// For an op that becomes several formulas.
  KernelDraft another() const { return {op, graph, making}; }

  mlir::OpFoldResult extentOf(Size size) { return making.indexFor(size, graph); }
  mlir::AffineExpr of(Size size) { return symbols.of(extentOf(size)); }
  kernel::Indices axesFor(llvm::ArrayRef<Size> shape);

  /// The indices in a tensor of shape `from` that broadcasts to `to`.
  kernel::Indices broadcast(llvm::ArrayRef<mlir::AffineExpr> indices, llvm::ArrayRef<Size> from,
                            llvm::ArrayRef<Size> to);
  /// Always from the tensor.
  mlir::Value load(mlir::Value tensor, llvm::ArrayRef<mlir::AffineExpr> indices);
  /// A tensor of one constant value is not read.
  mlir::Value element(mlir::Value tensor, llvm::ArrayRef<mlir::AffineExpr> indices);

  /// The cells of the window for the spatial indices `output`, and where they are in the input.
  struct Window {
    kernel::Indices cells, input;
    /// Null where no cell is in the padding.
    mlir::Value isInside;
  };
  Window slide(llvm::ArrayRef<WindowAxis> axes, llvm::ArrayRef<mlir::AffineExpr> output);

  /// Makes the formula, whose one result is `scalar` at `indices`. By default it has the element
  /// type of the op's result, and the op's name as its label.
  mlir::Value give(mlir::Value scalar, llvm::ArrayRef<mlir::AffineExpr> indices,
                   mlir::Type elementType = {}, llvm::StringRef label = "");

  mlir::Operation *const op;
  GraphBuilder &graph;
  Shapes &shapes;

private:
  KernelMaking &making;
};

/// Makes a formula of a chosen op.
template <typename Op = mlir::Operation *>
class KernelPattern : public GraphPattern<Op> {
public:
  KernelPattern(GraphRewrite &driver, KernelMaking &making)
      : GraphPattern<Op>(driver), making(making) {}

  /// Null, with nothing built, where it does not apply.
  virtual mlir::Value draw(Op op, KernelDraft &draft) const = 0;
  /// A test that comes before any other.
  virtual bool takes(Op) const { return true; }

  mlir::Value rewrite(Op op, GraphBuilder &graph) const final {
    // Known contents need no loops at all.
    if (!takes(op) || this->shapes.contentsOf(op->getResult(0)) ||
        !making.isChosen(op, this->shapes))
      return nullptr;
    KernelDraft draft(op, graph, making);
    return draw(op, draft);
  }

private:
  KernelMaking &making;
};

/// Products, folds and interleavings come first, since they look through pointwise ops, and may
/// make more.
void addProductPatterns(GraphRewrite &rewrite, KernelMaking &making);
void addBlockProductPattern(GraphRewrite &rewrite, KernelMaking &making);
void addIntegerWinogradPattern(GraphRewrite &rewrite, KernelMaking &making);
void addInterleavingPattern(GraphRewrite &rewrite, KernelMaking &making);
void addPointwisePatterns(GraphRewrite &rewrite, KernelMaking &making);
void addFoldPatterns(GraphRewrite &rewrite, KernelMaking &making);

/// The indices of a product's tensors.
struct ProductIndices {
  kernel::Indices result, left;
  /// Of the right operand: [batch..., depth..., column].
  kernel::Indices batch, depth;
  mlir::AffineExpr column;
  /// May be null.
  mlir::Value isInside;

  /// Of [..., rows, depth], or of a vector, with matrices whose leading sizes are `rightBatch`.
  static ProductIndices ofMatrices(KernelDraft &draft, llvm::ArrayRef<Size> left,
                                   llvm::ArrayRef<Size> rightBatch, Size depth,
                                   llvm::ArrayRef<Size> result);
  /// Of an image with channels last. Its one batch index is the group.
  static ProductIndices ofConvolution(KernelDraft &draft, llvm::ArrayRef<WindowAxis> window,
                                      int64_t groups, int64_t channelsInGroup);

  /// The dot of the left operand's element and `right`.
  mlir::Value multiply(KernelDraft &draft, mlir::Value leftTensor, mlir::Value right,
                       llvm::StringRef words = "") const;
};

} // namespace stairwell::onnx
