#pragma once

#include "compiler_core/dialects/LongSums.h"
#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/dialects/onnx/Size.h"

namespace stairwell::onnx {

/// The type of a running sum of `count` elements: f64 for one that may be long.
inline mlir::Type summationType(mlir::Type elementType, Size count) {
  std::optional<int64_t> known = count.constant();
  if (!mlir::isa<mlir::FloatType>(elementType) || (known && *known <= longestNarrowSum))
    return arithmeticType(elementType);
  return mlir::Float64Type::get(elementType.getContext());
}

} // namespace stairwell::onnx
