#pragma once

#include "compiler_core/kernel/ir/Formula.h"
#include "compiler_core/kernel/ir/PartOps.h"

namespace stairwell::kernel {

/// Whether `op` is a `RowView` whose types are known well enough for it to be in a chain.
bool isRowView(mlir::Operation *op);

/// The formula that can write a part of a `kernel.assemble` straight into a few of its rows.
FormulaOp soleWriterOf(mlir::Value part);

/// How an op can run a few rows at a time. The rows of a formula are the points of one outer
/// dimension, and those of a `kernel.assemble` are an axis along which it does not join.
struct Banding {
  /// The rows [a, b) read the rows [a * step / unit + before, b * step / unit + after) of a tensor.
  struct Reach {
    /// Never a row view, but its source.
    mlir::Value tensor;
    /// Nothing if any band may read any part of it.
    std::optional<unsigned> axis{};
    int64_t step = 0, before = 0, after = 0;
  };

  /// One for each dimension that allows it, outermost first.
  static llvm::SmallVector<Banding, 0> allOf(const Formula &formula);
  static llvm::SmallVector<Banding, 0> allOf(AssembleOp join);

  unsigned dim = 0;
  int64_t extent = 0;
  /// Each band starts at a multiple of it.
  int64_t unit = 1;
  /// For each result, the axis that its rows are.
  Dims axes{};
  llvm::SmallVector<Reach, 4> reaches{};
};

} // namespace stairwell::kernel
