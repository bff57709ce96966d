#pragma once

#include "compiler_core/kernel/ir/Formula.h"

#include "llvm/Support/Error.h"

namespace stairwell::kernel {

/// Of the keys whose scores an attention holds at once.
inline constexpr int64_t mostKeysInBlock = 256;

/// A `#kernel.schedule`, in a form that can be changed. docs/kernels.md describes its fields.
struct Schedule {
  Algorithm algorithm = Algorithm::Loops;
  std::string microkernel;
  llvm::SmallVector<int64_t, 2> tile;
  llvm::SmallVector<Dims> loops;
  int64_t parallel = 0;
  int64_t chunk = 0;
  std::optional<unsigned> vector;
  llvm::SmallVector<int64_t, 2> lanes;
  int64_t block = 0;
  bool prefetch = false;
  bool park = false;
  bool singleRow = false;

  static Schedule of(ScheduleAttr attribute);
  ScheduleAttr toAttr(mlir::MLIRContext *context) const;

  bool isProduct() const {
    return algorithm == Algorithm::ProductByRows || algorithm == Algorithm::ProductByPanels;
  }

  /// Splits the loop that holds `dim`, if need be, so that `dim` is the outermost of one.
  void startLoopAt(unsigned dim);

  /// Says why a formula cannot run so, if it cannot.
  llvm::Error checkFor(const Formula &formula) const;
};

/// Two of the loops of a formula without folds, which reads along one and writes along the other.
struct Transposition {
  static std::optional<Transposition> of(const Formula &formula, llvm::ArrayRef<Dims> loops);

  const Dims *from, *to;
};

/// The read of a formula that only moves elements; otherwise null.
ReadOp onlyReadOf(FormulaOp formula);

} // namespace stairwell::kernel
