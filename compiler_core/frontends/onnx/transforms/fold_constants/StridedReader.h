#pragma once

#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/support/ir/Weights.h"

namespace stairwell {

/// Reads a constant's elements in the order in which a transposed, sliced or broadcast result of
/// these extents has them.
class StridedReader {
public:
  StridedReader(mlir::ElementsAttr constant, const onnx::Strides &strides,
                llvm::ArrayRef<int64_t> extents);

  /// The result's elements from row-major position `begin` on.
  void read(int64_t begin, int64_t count, char *destination) const;
  /// All of them, in an order that suits the cache.
  void readAll(char *destination) const;

private:
  ConstantBytes bytes;
  int64_t width;
  /// Adjacent axes that are contiguous in the constant are merged. There is at least one.
  onnx::Strides strides;
  llvm::SmallVector<int64_t> extents;
};

} // namespace stairwell
