#pragma once

#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"

#include <variant>

namespace stairwell::onnx {

class Expansion;
class Operand;

/// A tensor in a composite's definition, with NumPy's kind of notation: each call builds ops.
/// Negative axes count from the end. After an error a tensor has no rank, and every call on it is
/// harmless, so definitions need not check each step.
class Expr {
public:
  /// An absent one.
  Expr() = default;
  Expr(Expansion &expansion, mlir::Value value) : expansion(&expansion), tensor(value) {}

  explicit operator bool() const { return static_cast<bool>(tensor); }
  operator mlir::Value() const { return tensor; }

  llvm::ArrayRef<Size> shape() const;
  int64_t rank() const { return std::ssize(shape()); }
  Size size(int64_t axis) const;
  /// The sizes of the axes from `begin` up to `end`.
  Shape sizes(int64_t begin, int64_t end = INT64_MAX) const;
  Size count() const { return product(shape()); }
  mlir::Type type() const;

  /// The op with this tensor as its first operand.
  Expr apply(OpName op, llvm::ArrayRef<Operand> others = {},
             GraphBuilder::Attributes attributes = {}) const;
  /// An operand as a tensor; a number gets this tensor's element type.
  Expr like(const Operand &operand) const;
  /// `ifTrue` where this holds. One of the two is a tensor.
  Expr choose(const Operand &ifTrue, const Operand &ifFalse) const;
  Expr reduce(OpName op, llvm::ArrayRef<int64_t> axes, bool keepAxes = true) const;

  Expr cast(mlir::Type elementType) const;
  /// A Cast whose rounding is part of the definition, and so is never left out.
  Expr rounded(mlir::Type elementType, GraphBuilder::Attributes attributes = {}) const;
  /// In f32 if it is in f16 or bf16.
  Expr widened() const;

  Expr reshape(llvm::ArrayRef<Size> shape) const;
  Expr expand(llvm::ArrayRef<Size> shape) const;
  Expr unsqueeze(int64_t axis) const;
  /// With sizes of 1 appended, so that its first axis broadcasts along `axis` of a tensor of
  /// `rank`.
  Expr along(int64_t axis, int64_t rank) const;
  Expr transpose(llvm::ArrayRef<int64_t> permutation) const;
  Expr moveAxis(int64_t from, int64_t to) const;
  Expr slice(int64_t axis, Size begin, Size end, Size step = 1) const;
  Expr reversed(int64_t axis) const { return slice(axis, -1, INT64_MIN, -1); }
  /// One slice, without the axis.
  Expr at(int64_t axis, int64_t index) const;
  Expr gather(const Expr &indices, int64_t axis) const;
  Expr concat(llvm::ArrayRef<Expr> others, int64_t axis) const;
  /// The amounts are for the last axes; negative ones crop.
  Expr pad(llvm::ArrayRef<Size> before, llvm::ArrayRef<Size> after, double value = 0) const;

private:
  Expansion *expansion = nullptr;
  mlir::Value tensor;
};

/// A tensor, or a number that takes the element type of the tensor that it meets.
class Operand {
public:
  Operand(const Expr &tensor) : value(tensor) {}
  Operand(Size size) : value(size) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Operand(Number number) : value(static_cast<double>(number)) {}

  std::variant<Expr, Size, double> value;
};

inline Expr operator+(const Expr &a, const Operand &b) { return a.apply("Add", b); }
inline Expr operator-(const Expr &a, const Operand &b) { return a.apply("Sub", b); }
inline Expr operator*(const Expr &a, const Operand &b) { return a.apply("Mul", b); }
inline Expr operator/(const Expr &a, const Operand &b) { return a.apply("Div", b); }
inline Expr operator-(double a, const Expr &b) { return b.like(a) - b; }

inline Expr operator<(const Expr &a, const Operand &b) { return a.apply("Less", b); }
inline Expr operator<=(const Expr &a, const Operand &b) { return a.apply("LessOrEqual", b); }
inline Expr operator>(const Expr &a, const Operand &b) { return a.apply("Greater", b); }
inline Expr operator>=(const Expr &a, const Operand &b) { return a.apply("GreaterOrEqual", b); }
inline Expr operator&(const Expr &a, const Expr &b) { return a.apply("And", Operand(b)); }
inline Expr equal(const Expr &a, const Operand &b) { return a.apply("Equal", b); }
inline Expr matMul(const Expr &a, const Expr &b) { return a.apply("MatMul", Operand(b)); }

/// The shapes one after another.
Shape join(std::initializer_list<llvm::ArrayRef<Size>> parts);

} // namespace stairwell::onnx
