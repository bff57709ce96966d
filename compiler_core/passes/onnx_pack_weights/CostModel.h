#pragma once

#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/dialects/onnx/Size.h"

namespace stairwell {

/// The sizes of a matrix product.
struct ProductSizes {
  onnx::Size rows, columns, depth;
  int64_t elementBytes = 4;
};

struct RegisterTile {
  int64_t rows = 1;
  int64_t columns = 1;
  /// The product's estimated time with this tile, in vector multiply-adds.
  double cost = 0;
};

RegisterTile chooseTile(const ProductSizes &sizes, const krnl::Target &target);

/// The outputs on each side of a Winograd tile, for a 3x3 convolution of f32 whose result has the
/// shape [batch, height, width, filters]. 0 if the direct sum is expected to be faster.
int64_t chooseWinogradTile(llvm::ArrayRef<onnx::Size> result, int64_t channels,
                           const krnl::Target &target);

} // namespace stairwell
