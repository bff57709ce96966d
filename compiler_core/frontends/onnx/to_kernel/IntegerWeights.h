#pragma once

#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"

namespace stairwell::onnx {

/// A product's constant i32 weights, [taps..., depth, columns].
class IntegerWeights {
public:
  /// Nothing unless `tensor` is such a constant, or a Transpose of one.
  static std::optional<IntegerWeights> match(mlir::Value tensor);

  int64_t columns() const { return shape.back(); }
  int64_t depth() const { return shape.end()[-2]; }
  bool fitIn(unsigned bits) const;
  /// Whether they are bytes of which each two, times any unsigned bytes, add up within 16 bits.
  bool haveModestPairs() const;
  /// For each column, 0 if it fits in signed bytes, or what must be taken from it so that it does.
  std::optional<llvm::SmallVector<int32_t>> byteOffsets() const;

  /// With `perWord` neighbours along the depth in each i32, and zeros to fill the last.
  mlir::Value words(int64_t perWord, llvm::ArrayRef<int32_t> offsets, GraphBuilder &graph) const;
  /// Filters of 3x3 as [4, 4, depth / 2, columns] words of two, with `transform` applied to each
  /// of their rows and columns.
  mlir::Value
  transformedWords(llvm::function_ref<std::array<int32_t, 4>(int32_t, int32_t, int32_t)> transform,
                   GraphBuilder &graph) const;
  /// They wrap around, as the product does.
  mlir::Value columnSums(GraphBuilder &graph) const;
  mlir::Value columnVector(llvm::ArrayRef<int32_t> values, llvm::StringRef suffix,
                           GraphBuilder &graph) const;

private:
  /// Calls `visit(tap, depth, column, value)`.
  template <typename Visit>
  void forEach(Visit visit) const;

  mlir::ElementsAttr constant;
  llvm::SmallVector<int64_t> shape, strides;
  /// Of each column.
  llvm::SmallVector<int32_t> lowest, highest, sums;
};

} // namespace stairwell::onnx
