#pragma once

#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/dialects/onnx/Size.h"

namespace stairwell::onnx {

/// The type of a running sum of `count` elements. In f32, the mean of a flat picture of 512x512 is
/// off by a quarter of a per cent, so a sum that may be long is kept in f64.
inline mlir::Type summationType(mlir::Type elementType, Size count) {
  constexpr int64_t longestNarrowSum = 8192;
  std::optional<int64_t> known = count.constant();
  if (!mlir::isa<mlir::FloatType>(elementType) || (known && *known <= longestNarrowSum))
    return arithmeticType(elementType);
  return mlir::Float64Type::get(elementType.getContext());
}

} // namespace stairwell::onnx
