#pragma once

#include "compiler_core/sizes/SizeForm.h"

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

  mlir::Value index(Size size);
  mlir::Value condition(Size size);

  /// The op that the prologue comes before.
  mlir::Operation *prologueEnd() const { return marker; }

  /// Values that depend on data go into the builder's current block, until `leaveBlock`.
  void enterBlock();
  void leaveBlock();

private:
  using Key = std::tuple<const Polynomial *, int64_t, unsigned>;
  struct Place {
    mlir::Block *block;
    llvm::DenseMap<Key, mlir::Value> values{};
  };

  mlir::Value find(const Key &key) const;
  void makeHeavyParts(Size size);
  mlir::Value made(Size size, bool asCondition,
                   llvm::function_ref<mlir::Value(mlir::ImplicitLocOpBuilder &)> make);
  mlir::Value buildSum(mlir::ImplicitLocOpBuilder &at, Size size);
  mlir::Value buildAtom(mlir::ImplicitLocOpBuilder &at, const Atom &atom);
  mlir::Value buildQuotient(mlir::ImplicitLocOpBuilder &at, Size a, Size b);
  mlir::Value buildCondition(mlir::ImplicitLocOpBuilder &at, Size size);

  mlir::ImplicitLocOpBuilder &builder;
  BufferOf bufferOf;
  mlir::Operation *marker;
  /// The prologue, then the blocks that are being lowered, outermost first.
  std::vector<Place> places;
};

} // namespace stairwell
