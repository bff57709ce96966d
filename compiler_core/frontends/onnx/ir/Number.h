#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell::onnx {

/// A scalar in generated code, with operators that build the `arith` op for its type and sign.
class Number {
public:
  Number(mlir::ImplicitLocOpBuilder &builder, mlir::Value value, bool isUnsigned = false)
      : builder(&builder), scalar(value),
        unsignedValue(isUnsigned || value.getType().isInteger(1)) {}

  mlir::Value value() const { return scalar; }
  bool isFloat() const { return mlir::isa<mlir::FloatType>(scalar.getType()); }
  bool isUnsigned() const { return unsignedValue; }
  unsigned width() const { return scalar.getType().getIntOrFloatBitWidth(); }

  /// A constant of this number's type.
  Number constant(double value) const;
  Number constant(const llvm::APInt &bits) const;
  /// The same number in another of a tensor's element types; see `buildCast`.
  Number to(mlir::Type elementType) const;

  /// The same bits as a number of another type.
  Number bitsAs(mlir::Type type) const;

  /// An op on this number and `others`, whose result has this number's sign.
  template <typename Op, typename... Others>
  Number apply(Others... others) const {
    return {*builder, Op::create(*builder, scalar, others.scalar...), unsignedValue};
  }

  Number operator-() const;
  Number operator+(Number other) const;
  Number operator-(Number other) const;
  Number operator*(Number other) const;
  /// Integers round toward zero. Their x / 0 is 0, and the lowest divided by -1 is itself.
  Number operator/(Number other) const;
  /// With the sign of this number. An integer's x % 0 is 0.
  Number operator%(Number other) const;
  Number operator&(Number other) const;
  Number operator|(Number other) const;
  Number operator^(Number other) const;

  // Comparisons give an i1, and are false for NaN, except for `differs`.
  Number equals(Number other) const;
  Number differs(Number other) const;
  Number operator<(Number other) const;
  Number operator<=(Number other) const;
  Number operator>(Number other) const { return other < *this; }
  Number operator>=(Number other) const { return other <= *this; }

  /// On a condition.
  Number choose(Number ifTrue, Number ifFalse) const;
  /// NaN if either is.
  Number max(Number other) const;
  Number min(Number other) const;
  Number abs() const;

  Number operator+(double other) const { return *this + constant(other); }
  Number operator-(double other) const { return *this - constant(other); }
  Number operator*(double other) const { return *this * constant(other); }
  Number operator<(double other) const { return *this < constant(other); }
  Number operator>(double other) const { return *this > constant(other); }
  Number equals(double other) const { return equals(constant(other)); }

private:
  Number saturatingInteger(mlir::IntegerType type) const;
  Number safeDivisor() const;

  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value scalar;
  bool unsignedValue;
};

} // namespace stairwell::onnx
