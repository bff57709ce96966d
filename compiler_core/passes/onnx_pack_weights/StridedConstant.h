#pragma once

#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/onnx/GraphBuilder.h"

namespace stairwell {

/// A constant as it looks after some Transposes. Weights are read straight from the constant that
/// the model holds, so that no copy in between is ever made.
struct StridedConstant {
  mlir::ElementsAttr value;
  llvm::SmallVector<int64_t> shape, strides;

  /// Nothing unless the tensor's elements are here at compile time.
  static std::optional<StridedConstant> of(mlir::Value tensor);

  /// Where each point of the axes [begin, end) lies, in row-major order.
  llvm::SmallVector<int64_t> offsets(size_t begin, size_t end) const;

  /// A new constant of the same element type, whose name ends in `suffix`.
  mlir::Value derive(onnx::GraphBuilder &graph, llvm::ArrayRef<int64_t> newShape,
                     llvm::StringRef suffix,
                     llvm::function_ref<void(llvm::MutableArrayRef<char>)> fill) const;
};

} // namespace stairwell
