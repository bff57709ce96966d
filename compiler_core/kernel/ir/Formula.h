#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"

#include "llvm/ADT/SmallBitVector.h"

namespace stairwell::kernel {

/// Dimension `n` of an index is the formula's nth; its symbols are those of a `Symbols`.
using Indices = llvm::SmallVector<mlir::AffineExpr, 4>;
using Extents = llvm::SmallVector<mlir::OpFoldResult, 4>;
/// The numbers of some of a formula's dimensions.
using Dims = llvm::SmallVector<unsigned, 4>;

/// A position in a tensor, or in any box of these sizes.
struct Place {
  Indices indices{};
  Extents sizes{};

  bool uses(unsigned dim) const;
};

/// The index values from outside a formula that its indices use.
class Symbols {
public:
  /// A constant or a symbol.
  mlir::AffineExpr of(mlir::OpFoldResult number);
  llvm::ArrayRef<mlir::Value> values() const { return known; }

private:
  llvm::SmallVector<mlir::Value> known;
};

/// What the analyses ask of a formula whose ops verify. It must not change meanwhile.
class Formula {
public:
  explicit Formula(FormulaOp op);

  /// Of an `Indexed` op in the body, and of a result.
  const Place &placeOf(mlir::Operation *indexed) const { return places.at(indexed); }
  const Place &resultPlace(unsigned result = 0) const { return resultPlaces[result]; }
  /// All of both kinds.
  llvm::SmallVector<const Place *> allPlaces() const;

  /// Whether `value` changes along one of `dims`.
  bool varies(mlir::Value value, llvm::ArrayRef<unsigned> dims) const;
  /// The dimensions that a result's indices run over besides the outer ones.
  Dims innerDimsOf(unsigned result) const;
  /// `ShapedType::kDynamic` unless all their extents are constants.
  int64_t pointsOf(llvm::ArrayRef<unsigned> dims) const;
  /// The least and the greatest value of an index, where they are constants.
  std::optional<int64_t> boundOf(mlir::AffineExpr index, bool isUpper) const;

  /// `roots` and the values that they are made of at one point, users first. Folds are not entered,
  /// nor the arms of guards unless `entersGuards`.
  llvm::SetVector<mlir::Value> partsOf(mlir::ValueRange roots, bool entersGuards) const;

  mutable FormulaOp op;
  Extents extents;
  Symbols symbols;
  /// The dimensions that nothing is folded over, and the others.
  Dims outer, inner;
  /// The folds and dots, in order.
  llvm::SmallVector<mlir::Operation *, 2> folds;
  /// A `kernel.winograd_input` or `kernel.winograd_output`; null for none.
  mlir::Operation *winograd = nullptr;

private:
  llvm::SmallDenseMap<mlir::Operation *, Place> places;
  llvm::SmallVector<Place, 1> resultPlaces;
  llvm::DenseMap<mlir::Value, llvm::SmallBitVector> usedDims;
};

/// What a fold, a count or a dot runs over.
struct Range {
  Dims dims;
  /// May be null.
  mlir::Value where;

  /// Nothing for another op.
  static std::optional<Range> of(mlir::Operation *op);
};

/// The terms of a fold, or the factors of a dot.
mlir::OperandRange termsOf(mlir::Operation *fold);

/// The numbers of dimensions that are given as values.
Dims dimsOf(mlir::ValueRange dimensions);
/// The number of the dimension that `index` is.
std::optional<unsigned> plainDim(mlir::AffineExpr index);
/// What `index` gains with that many steps of `dim`, if that is a constant.
std::optional<int64_t> strideOf(mlir::AffineExpr index, unsigned dim, int64_t steps = 1);
/// The constant, or `ShapedType::kDynamic`.
int64_t constantOf(mlir::OpFoldResult extent);

/// The first and the last axis of `place` along which the points of `dims` lie one after another in
/// memory, if they do.
std::optional<std::pair<unsigned, unsigned>>
contiguousAxes(const Place &place, llvm::ArrayRef<unsigned> dims, const Formula &formula);

/// `dims` in order, in runs that every place holds contiguously or not at all.
llvm::SmallVector<Dims> mergeDims(llvm::ArrayRef<unsigned> dims, const Formula &formula);

/// A value that is costly, and that both a fold and the result need. It can wait in the result's
/// buffer.
struct Parking {
  mlir::Value value;
  mlir::Operation *fold = nullptr;

  static std::optional<Parking> find(const Formula &formula);
};

} // namespace stairwell::kernel
