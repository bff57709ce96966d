#pragma once

#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"

#include <optional>

namespace stairwell {

/// An i32 matrix product whose operands are bytes less their zero points, restated for CPUs that
/// multiply four unsigned bytes with four signed ones in each lane.
class ByteProduct {
public:
  /// Nothing unless `left` was made of bytes and `right` is a constant matrix that fits in them.
  static std::optional<ByteProduct> match(mlir::Value left, mlir::Value right,
                                          onnx::GraphBuilder &graph);

  /// The product's result, given that of these two with four bytes in each i32.
  mlir::Value withZeroPoints(mlir::Value sums) const;

  mlir::Value leftWords, rightWords;

private:
  explicit ByteProduct(onnx::GraphBuilder &graph) : graph(graph) {}

  onnx::GraphBuilder &graph;
  /// What is added to the sums, and what is taken from them. Null for zero.
  mlir::Value rowTerm, columnTerm;
};

} // namespace stairwell
