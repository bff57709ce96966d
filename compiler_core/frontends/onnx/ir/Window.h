#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell::onnx {

/// How a window slides along one spatial axis: cell `k` of window `o` is the input's element
/// `o * stride + k * dilation - padBegin`. With `ceil_mode`, the last may reach past `padEnd`.
struct WindowAxis {
  Size input, output, kernel;
  int64_t stride, dilation;
  Size padBegin, padEnd;

  /// From the first cell of a window to its last.
  Size span() const { return (kernel - 1) * dilation + 1; }
  /// Whether some cell may lie before the input, or after it.
  bool mayUnderrun() const { return padBegin != 0; }
  bool mayOverrun() const;
};

/// The window of a Conv or a pooling op whose shape rule has succeeded.
llvm::SmallVector<WindowAxis> windowOf(mlir::Operation *op, Shapes &shapes);

/// The same for any op with ONNX's window attributes (`auto_pad`, `ceil_mode`, `dilations`, `pads`,
/// `strides`), given the spatial sizes. Attributes that make no sense are reported.
mlir::FailureOr<llvm::SmallVector<WindowAxis>>
resolveWindow(mlir::Operation *op, llvm::ArrayRef<Size> input, llvm::ArrayRef<Size> kernel);

} // namespace stairwell::onnx
