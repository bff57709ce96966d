#pragma once

#include "mlir/IR/Value.h"
#include "llvm/ADT/MapVector.h"

namespace stairwell {

/// An index as a constant plus multiples of other values, read from its `arith` ops.
struct LinearIndex {
  explicit LinearIndex(mlir::Value index) { add(index, 1); }

  int64_t constant = 0;
  llvm::SmallMapVector<mlir::Value, int64_t, 4> factors;

private:
  void add(mlir::Value index, int64_t factor);
};

} // namespace stairwell
