#pragma once

#include "compiler_core/frontends/linalg/linalg_to_kernels/KnownTensors.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"

namespace stairwell {

/// Makes the formula for an op that is a nest of loops. Indices are in the op's own loops until
/// `begin` has put those in order.
///
/// A result is stored in the order of the loops. If that is not the order of its axes, a transpose
/// follows, which its readers see through: so a layout spreads until something needs the other.
class Nest : public kernel::FormulaBuilder {
public:
  Nest(mlir::Location location, kernel::Extents extents, KnownTensors &known);

  /// The index of each loop; 0 for one of a single step.
  kernel::Indices loops() const;
  Access locate(mlir::Value tensor, kernel::Indices indices) {
    return known.locate(tensor, std::move(indices), symbols);
  }

  /// The loops as the memory of the accesses has them, or else as `result` does, with the others
  /// last.
  kernel::Dims orderFor(llvm::ArrayRef<Access> accesses,
                        llvm::ArrayRef<mlir::AffineExpr> result) const;
  /// Loops that are not in `order` stay at 0.
  void begin(llvm::ArrayRef<unsigned> order);

  kernel::Place placed(kernel::Place place) const;
  mlir::Value element(const Access &access);
  mlir::Value scalar(mlir::OpFoldResult value);

  struct Result {
    mlir::Value element;
    kernel::Indices indices;
    /// Null for whatever the extents give.
    mlir::Type type{};
  };
  llvm::SmallVector<mlir::Value> give(llvm::ArrayRef<Result> results, llvm::StringRef label,
                                      mlir::OpBuilder &outside);

  const kernel::Extents extents;
  KnownTensors &known;
  /// What each loop is in the formula.
  kernel::Indices dims;
};

} // namespace stairwell
