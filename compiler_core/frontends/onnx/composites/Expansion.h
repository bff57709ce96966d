#pragma once

#include "compiler_core/frontends/onnx/composites/Expr.h"

#include <map>

namespace stairwell::onnx {

using Exprs = llvm::SmallVector<Expr, 2>;

/// Builds a composite's results from primitive ops. It gives none after an error, or while it waits
/// for a value that must be known at compile time. Every tensor operand has a rank.
using Definition = Exprs (*)(Expansion &);
using DefinitionTable = std::map<OpName, Definition>;

/// What a definition works with: the composite's operands and attributes, and a builder.
class Expansion : public GraphBuilder {
public:
  Expansion(Shapes &shapes, mlir::Operation *composite)
      : GraphBuilder(shapes, composite), composite(composite) {}

  OpName opType() const { return OpName::of(composite); }
  Expr input(unsigned index);
  bool wantsResult(unsigned index) const;

  std::optional<int64_t> optionalInt(llvm::StringRef name) const;
  std::optional<double> optionalReal(llvm::StringRef name) const;
  int64_t intOf(llvm::StringRef name) const { return optionalInt(name).value_or(0); }
  bool flag(llvm::StringRef name) const { return intOf(name) != 0; }
  double real(llvm::StringRef name) const { return optionalReal(name).value_or(0); }
  /// An error unless the attribute is one of the `choices`.
  llvm::StringRef choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> choices);
  /// Counted from the front. One that is out of range is an error.
  int64_t axisIn(int64_t axis, int64_t rank);
  /// The attribute `axes` in that way, by default all. One that is given twice is an error.
  llvm::SmallVector<int64_t> axesIn(int64_t rank);
  /// The element type whose ONNX number the attribute holds, if it does.
  mlir::Type typeOr(llvm::StringRef name, mlir::Type fallback);
  /// Those of the composite's attributes that it has, to pass on to another op.
  llvm::SmallVector<mlir::NamedAttribute> inherited(llvm::ArrayRef<llvm::StringRef> names) const;

  /// Reports an error, unless the condition holds or there has been one. True if all is well.
  bool check(bool condition, const llvm::Twine &message);
  bool checkRank(const Expr &tensor, llvm::StringRef name, int64_t lowest, int64_t highest);
  /// The same for a condition that may have to wait for run time.
  bool require(Size condition, const llvm::Twine &message);
  /// Without these, an operand of the wrong shape would be broadcast, or read in part. An absent
  /// one passes.
  bool requireShape(const Expr &tensor, llvm::StringRef name, llvm::ArrayRef<Size> shape);
  bool requireBroadcastTo(const Expr &tensor, llvm::StringRef name, llvm::ArrayRef<Size> shape);
  /// For a tensor of conditions.
  void requireEach(const Expr &conditions, const llvm::Twine &message);
  /// `a / b`, which must leave no remainder.
  Size divide(Size a, Size b, const llvm::Twine &message);

  /// The elements of an integer vector whose length is known.
  std::optional<Shape> elements(const Expr &tensor);
  /// The value of a tensor with one element.
  Size single(const Expr &tensor);

  Expr wrap(mlir::Value value);
  Expr number(double value, mlir::Type elementType) { return wrap(scalar(value, elementType)); }
  /// An i64 of rank 0.
  Expr integer(Size value);
  Expr vector(llvm::ArrayRef<Size> values) { return wrap(sizes(values)); }
  /// 0, 1, 2, ... as i64. A negative count is an error.
  Expr iota(Size count);

  /// An onnx.Loop of `count` steps. `body` gets the step's number and the carried values, and gives
  /// the next ones in the same shapes, followed by values to stack. So do the results. Those whose
  /// numbers are `joined` are concatenated instead.
  Exprs loop(Size count, llvm::ArrayRef<Expr> initial,
             llvm::function_ref<Exprs(Expr step, Exprs carried)> body,
             llvm::ArrayRef<int64_t> joined = {});

  bool failed() const { return rejected || GraphBuilder::failed(); }
  /// After an error that something else has reported.
  Exprs giveUp();

  mlir::Operation *const composite;
  const mlir::Type i64 = builder.getI64Type();
  const mlir::Type f32 = builder.getF32Type();
  const mlir::Type f64 = builder.getF64Type();

private:
  bool rejected = false;
};

/// The numbers from `begin` up to `end`.
llvm::SmallVector<int64_t> axesFrom(int64_t begin, int64_t end);

} // namespace stairwell::onnx
