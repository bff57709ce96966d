#pragma once

#include "compiler_core/kernel/ir/Formula.h"

#include "mlir/IR/IRMapping.h"

namespace stairwell::kernel {

/// Makes ops in a formula's body. Its indices use its own `symbols`.
class BodyBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// New ops go before `member`, and have its location.
  explicit BodyBuilder(mlir::Operation *member);

  mlir::Value read(mlir::Value tensor, const Place &place);
  mlir::Value inside(const Place &place);
  /// `value` within `place`, and elsewhere `otherwise`, or 0 if that is null.
  mlir::Value within(const Place &place, mlir::Value value, mlir::Value otherwise = {});
  /// The dimensions that `indices` are, as values. Constants are left out.
  llvm::SmallVector<mlir::Value> dimensions(llvm::ArrayRef<mlir::AffineExpr> indices);

  /// An index of `source`, with `dims` in place of its dimensions.
  mlir::AffineExpr translate(mlir::AffineExpr index, const Formula &source,
                             llvm::ArrayRef<mlir::AffineExpr> dims);
  Place translate(Place place, const Formula &source, llvm::ArrayRef<mlir::AffineExpr> dims);
  /// Computes `values` of `source` here, with `dims` in place of its dimensions; those that are
  /// folded over must stay plain. What `known` holds is not copied.
  llvm::SmallVector<mlir::Value> copy(mlir::ValueRange values, const Formula &source,
                                      llvm::ArrayRef<mlir::AffineExpr> dims,
                                      mlir::IRMapping known = {});

  Symbols symbols;

protected:
  explicit BodyBuilder(mlir::Location location)
      : ImplicitLocOpBuilder(location, location.getContext()) {}

private:
  template <typename Op, typename... Leading>
  mlir::Value createIndexed(mlir::Type type, const Place &place, Leading... leading);
};

/// Makes a new formula.
class FormulaBuilder : public BodyBuilder {
public:
  explicit FormulaBuilder(mlir::Location location);

  mlir::AffineExpr addDim(mlir::OpFoldResult extent);
  /// An axis of size 1 gets no dimension, but the index 0.
  mlir::AffineExpr addAxis(mlir::OpFoldResult size);
  Place addAxes(llvm::ArrayRef<mlir::OpFoldResult> sizes);
  /// The dimensions of `source`.
  Indices addDims(const Formula &source);

  /// By default, the tensor's element type is that of `value`.
  void addResult(mlir::Value value, llvm::ArrayRef<mlir::AffineExpr> indices,
                 mlir::Type elementType = {});
  /// Puts the formula where `outside` is.
  FormulaOp finish(mlir::OpBuilder &outside, const llvm::Twine &label);

private:
  std::unique_ptr<mlir::Block> body;
  mlir::Location location;
  Extents extents;
  llvm::SmallVector<mlir::Value, 1> yielded;
  llvm::SmallVector<Indices, 1> resultIndices;
  llvm::SmallVector<mlir::Type, 1> resultTypes;
};

/// The sizes of a formula's result.
Extents sizesOf(FormulaOp formula, unsigned result = 0);

/// The names in labels such as "Conv_Relu", each once.
std::string joinLabels(llvm::ArrayRef<llvm::StringRef> labels);

} // namespace stairwell::kernel
