#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell::onnx {

/// An i32 tensor that is bytes less their zero point, which a kernel can read as those bytes.
struct CentredBytes {
  static std::optional<CentredBytes> match(mlir::Value tensor, Shapes &shapes);

  mlir::Value bytes;
  /// In i32, and within the range of the bytes. Null for zero.
  mlir::Value zeroPoint;
};

} // namespace stairwell::onnx
