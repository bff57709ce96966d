#pragma once

#include "compiler_core/memory/pooling/EntrySizes.h"

#include <map>

namespace stairwell::pooling {

/// Sizes and offsets as formulas in the sizes of a function's arguments.
class ByteCounts {
public:
  /// Coefficients, by the number of their term. Term 0 is 1.
  using Sum = std::map<int, int64_t>;
  /// The largest of some sums.
  using Count = std::vector<Sum>;

  explicit ByteCounts(EntrySizes &entry, mlir::Location location);

  EntrySizes &entrySizes() { return entry; }

  static Count zero() { return {Sum()}; }
  /// The size of a buffer, rounded up to the alignment. Its sizes must be known at entry.
  Count alignedSizeOf(mlir::Value buffer);
  Count add(const Count &a, const Count &b);
  Count max(const Count &a, const Count &b);

  static std::optional<int64_t> constantOf(const Count &count);
  /// An index at the function's entry.
  mlir::Value materialize(const Count &count);

private:
  void gatherFactors(mlir::Value size, int64_t &coefficient, std::vector<int> &factors);
  int termOf(mlir::Value value);
  Count simplify(Count count);
  mlir::Value valueOfSum(const Sum &sum);
  mlir::Value constant(int64_t value);
  template <typename Op>
  mlir::Value build(mlir::Value a, mlir::Value b);

  EntrySizes &entry;
  mlir::Location location;
  std::vector<mlir::Value> terms;
  llvm::DenseMap<mlir::Value, int> termNumbers;
  llvm::DenseMap<int64_t, mlir::Value> constants;
  llvm::DenseMap<std::tuple<mlir::TypeID, mlir::Value, mlir::Value>, mlir::Value> built;
};

} // namespace stairwell::pooling
