#pragma once

#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

namespace stairwell::onnx {

/// An i32 product of centred bytes with constant weights, restated for CPUs that multiply several
/// small integers in each 32-bit lane. The sums are exact.
class WordProduct {
public:
  /// For a MatMul, or a ChannelsLastConv with this window. Nothing is built unless it matches.
  static std::optional<WordProduct> match(mlir::Operation *op, llvm::ArrayRef<WindowAxis> window,
                                          int64_t groups, GraphBuilder &graph);

  /// The product's result, given that of the words.
  mlir::Value withZeroPoints(mlir::Value sums) const;

  /// The left ones include the window's padding.
  mlir::Value leftWords, rightWords;
  llvm::StringRef microkernel;

private:
  explicit WordProduct(GraphBuilder &graph) : graph(graph) {}

  GraphBuilder &graph;
  /// What is added to the sums, and what is taken from them. Null for zero.
  mlir::Value rowTerm, columnTerm;
};

} // namespace stairwell::onnx
