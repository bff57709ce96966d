#pragma once

#include "compiler_core/dialects/onnx/SizeForm.h"

#include "mlir/IR/Builders.h"

namespace stairwell {

/// Turns Sizes into pure `arith` ops that cannot trap, each made once. What depends only on the
/// arguments' sizes goes into the function's prologue, which is what lets the memory pool be laid
/// out at entry. The rest goes into the block being lowered, ahead of any loop nest under way.
class SizeValues {
public:
  using BufferOf = std::function<mlir::Value(mlir::Value tensor)>;

  /// The prologue is what `entry` holds so far; `builder` is where the lowering is.
  SizeValues(mlir::ImplicitLocOpBuilder &builder, mlir::Block &entry, BufferOf bufferOf);
  ~SizeValues();

  mlir::Value index(onnx::Size size);
  mlir::Value condition(onnx::Size size);

  /// The op that the prologue comes before.
  mlir::Operation *prologueEnd() const { return marker; }

  /// Values that depend on data go into the builder's current block, until `leaveBlock`.
  void enterBlock();
  void leaveBlock();

private:
  using Key = std::tuple<const onnx::Polynomial *, int64_t, unsigned>;
  struct Place {
    mlir::Block *block;
    llvm::DenseMap<Key, mlir::Value> values{};
  };

  mlir::Value find(const Key &key) const;
  void makeHeavyParts(onnx::Size size);
  mlir::Value made(onnx::Size size, bool asCondition,
                   llvm::function_ref<mlir::Value(mlir::ImplicitLocOpBuilder &)> make);
  mlir::Value buildSum(mlir::ImplicitLocOpBuilder &at, onnx::Size size);
  mlir::Value buildAtom(mlir::ImplicitLocOpBuilder &at, const onnx::Atom &atom);
  mlir::Value buildQuotient(mlir::ImplicitLocOpBuilder &at, onnx::Size a, onnx::Size b);
  mlir::Value buildCondition(mlir::ImplicitLocOpBuilder &at, onnx::Size size);

  mlir::ImplicitLocOpBuilder &builder;
  BufferOf bufferOf;
  mlir::Operation *marker;
  /// The prologue, then the blocks that are being lowered, outermost first.
  std::vector<Place> places;
};

} // namespace stairwell
