#pragma once

#include "mlir/IR/Types.h"

#include <vector>

namespace stairwell {

/// A run of scalars of one type, each widened to 64 bits. Floats are in `reals`; integers, bools
/// too, are sign-extended in `integers`.
struct Column {
  Column(mlir::Type type, size_t count);

  /// From and to the bytes of a constant.
  void load(const char *bytes);
  void store(char *bytes) const;
  /// Rounds or wraps each value to what the type can hold.
  void narrow();

  mlir::Type type;
  std::vector<double> reals;
  std::vector<int64_t> integers;
};

} // namespace stairwell
