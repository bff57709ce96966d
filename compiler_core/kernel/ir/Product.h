#pragma once

#include "compiler_core/kernel/ir/Formula.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"

#include "llvm/Support/Error.h"

namespace stairwell::kernel {

/// A formula around one `kernel.dot`, with the part that each dimension plays in it.
struct Product {
  /// Says why the formula is not one.
  static llvm::Expected<Product> of(const Formula &formula);

  DotOp dot;
  /// The dot may take `right` in a wider type.
  ReadOp left, right;
  /// Where the right operand is computed, as from codes and scales: the reads in it that differ
  /// between columns. `right` is the first.
  llvm::SmallVector<ReadOp, 3> coded;
  /// The right operand differs along the batch, and stays the same along the rows.
  Dims batch, rows, depth;
  unsigned column = 0;
  /// The axes of the left operand on which the dot's `where` keeps it in range.
  Dims paddedAxes;
  /// 0 until the right operand is in panels, as `panelIndices` has them, and nothing is padded.
  int64_t panelWidth = 0;

  /// The last three indices of a packed right operand: [panel, depth, column in the panel].
  Indices panelIndices(int64_t width, const Formula &formula) const {
    return panelIndices(width, depth, formula);
  }
  Indices panelIndices(int64_t width, llvm::ArrayRef<unsigned> dims, const Formula &formula) const;
  /// The dimensions of the depth along which a packed read has rows of its own.
  Dims depthOf(ReadOp read, const Formula &formula) const;
  /// Whether its operands are of a microkernel's types, or can be packed so.
  bool fits(const Microkernel &microkernel) const;
};

/// A product in which a window of 3x3 slides over an image of f32, one cell at a time.
struct Convolution3x3 {
  static std::optional<Convolution3x3> of(const Product &product, const Formula &formula);

  /// The dimensions of the images, the rows and the columns. One of extent 1 may be missing.
  std::array<std::optional<unsigned>, 3> pixel;
  /// For rows and columns: the axis of the left operand, and how far before it the windows start.
  std::array<unsigned, 2> axes{};
  std::array<int64_t, 2> pads{};
};

} // namespace stairwell::kernel
