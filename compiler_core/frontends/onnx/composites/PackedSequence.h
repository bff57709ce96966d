#pragma once

#include "compiler_core/frontends/onnx/composites/Expansion.h"

namespace stairwell::onnx {

/// The sizes that all tensors of a sequence have, with -1 where they may differ.
class CommonSizes {
public:
  /// False if the rank is another than before.
  bool include(llvm::ArrayRef<Size> shape);
  bool operator==(const CommonSizes &) const = default;

  /// Nothing until a tensor has been included.
  std::optional<Shape> sizes;
};

/// A sequence whose length, order and sizes may be known only at run time, as the two vectors of
/// onnx.PackSequence. Each is kept in parts, so that neither appending nor reading copies the rest.
class PackedSequence {
public:
  /// The tensors of `sequence` that come after those of `prefix`, which may be absent. Nothing
  /// after an error, and while it is unknown how the sequence is made.
  static std::optional<PackedSequence> of(mlir::Value sequence, mlir::Value prefix, Expansion &e);

  /// Includes the tensors that an onnx.PackSequence packs in `common`. Gives false if some have no
  /// rank yet. Builds nothing that stays.
  static llvm::FailureOr<bool> includeSizes(mlir::Operation *pack, CommonSizes &common,
                                            Shapes &shapes);

  Size length() const;
  Expr at(Size position) const;
  Expr joined(int64_t axis, bool stacks) const;
  Exprs vectors() const;

private:
  /// A vector in parts.
  struct Rope {
    Size length() const;
    Rope slice(Size begin, Size end) const;
    Expr whole() const { return parts.front().concat(llvm::ArrayRef(parts).drop_front(), 0); }
    void replace(Size begin, Size end, llvm::ArrayRef<Expr> replacement);

    Exprs parts;
  };

  PackedSequence(mlir::Value sequence, Expansion &e);
  bool read(mlir::Value sequence, mlir::Value prefix);
  bool apply(mlir::Operation *step);
  bool include(llvm::ArrayRef<Size> shape);
  /// `stack` has the tensors along its first axis. They go last unless there is a `position`.
  bool insert(const Expr &stack, std::optional<Size> position = {});
  void erase(Size position);

  /// The numbers that `layout` has for each tensor.
  Size width() const { return common.sizes ? std::ssize(*common.sizes) + 1 : 1; }
  /// Counted from the front. It may be up to `pastEnd` beyond the last.
  Size checked(Size position, int64_t pastEnd = 0) const;
  Size startOf(Size position) const;
  Shape shapeAt(Size position) const;

  Expansion &e;
  mlir::Type elementType;
  Rope elements, layout;
  CommonSizes common;
};

/// The tensors of a sequence that one op lists or splits off, in stacks along a new first axis.
std::optional<Exprs> stacksOf(mlir::Value sequence, Expansion &e);

} // namespace stairwell::onnx
