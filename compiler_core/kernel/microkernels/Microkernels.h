#pragma once

#include "compiler_core/loops/ir/Target.h"

#include "mlir/IR/Builders.h"

namespace stairwell::kernel {

/// The innermost step of a product: it adds one column of the left operand times one row of a panel
/// to a tile of sums. The types decide how many lanes a register has, and so the tile; panels hold
/// the `right` type, which is widened to `left` as it is loaded.
struct Microkernel {
  using TypeIn = mlir::Type (*)(mlir::MLIRContext *);
  /// On scalars or vectors of `left`.
  using Step = mlir::Value (*)(mlir::ImplicitLocOpBuilder &, mlir::Value left, mlir::Value right,
                               mlir::Value sums, const krnl::Target &);

  llvm::StringLiteral name;
  /// The sums are of the `left` type too.
  TypeIn left, right;
  /// Whether each element holds several numbers. Only a `kernel.dot` that names it is then meant.
  bool takesWords;
  /// Whether it is fast on a target. It is right on any.
  bool (*suits)(const krnl::Target &);
  Step step;

  /// Those that store less come first.
  static llvm::ArrayRef<Microkernel> all();
  /// Null if there is none.
  static const Microkernel *named(llvm::StringRef name);
};

/// The name of the one for words of four unsigned bytes on the left, and signed ones on the right.
inline constexpr llvm::StringLiteral byteWords = "u8x4_i8x4";
/// The same, where each two neighbouring products are known to add up within 16 signed bits.
inline constexpr llvm::StringLiteral modestByteWords = "u8x4_i8x4_modest";
/// That of the one for words of two signed integers of 16 bits on both sides.
inline constexpr llvm::StringLiteral halfWords = "i16x2";

} // namespace stairwell::kernel
