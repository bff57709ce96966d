#include "compiler_core/frontends/onnx/ir/Number.h"

#include "compiler_core/frontends/onnx/ir/Scalars.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

namespace stairwell::onnx {
namespace {

Number compare(ImplicitLocOpBuilder &builder, Number a, Number b, CmpFPredicate floats,
               CmpIPredicate signedIntegers, CmpIPredicate unsignedIntegers) {
  if (a.isFloat())
    return {builder, arith::CmpFOp::create(builder, floats, a.value(), b.value())};
  return {builder,
          arith::CmpIOp::create(builder, a.isUnsigned() ? unsignedIntegers : signedIntegers,
                                a.value(), b.value())};
}

} // namespace

Value buildCast(OpBuilder &builder, Location location, Value scalar, Type from, Type to) {
  ImplicitLocOpBuilder located(location, builder);
  return Number(located, scalar, from.isUnsignedInteger()).to(to).value();
}

Number Number::constant(double value) const {
  if (!isFloat())
    return constant(llvm::APIntOps::RoundDoubleToAPInt(value, 64).trunc(width()));
  return {*builder,
          arith::ConstantOp::create(*builder, builder->getFloatAttr(scalar.getType(), value))};
}

Number Number::constant(const APInt &bits) const {
  return {*builder,
          arith::ConstantOp::create(*builder, builder->getIntegerAttr(scalar.getType(), bits)),
          unsignedValue};
}

Number Number::to(Type elementType) const {
  Type type = storageType(elementType);
  auto convert = [&]<typename Op>() {
    return Number(*builder, Op::create(*builder, type, scalar), elementType.isUnsignedInteger());
  };
  if (type == scalar.getType())
    return {*builder, scalar, elementType.isUnsignedInteger()};
  if (isFloat() && width() < 32 && !type.isF32())
    return to(builder->getF32Type()).to(elementType);
  if (type.isInteger(1))
    return differs(constant(0));
  bool widens = type.getIntOrFloatBitWidth() > width();
  if (isFloat() && isa<FloatType>(type)) {
    // Processors convert to the 16-bit types from f32 only.
    if (width() > 32 && !type.isF32())
      return to(builder->getF32Type()).to(elementType);
    return widens ? convert.operator()<arith::ExtFOp>() : convert.operator()<arith::TruncFOp>();
  }
  if (isFloat())
    return saturatingInteger(cast<IntegerType>(elementType));
  if (arithmeticType(type) != type)
    return to(arithmeticType(type)).to(elementType);
  if (isa<FloatType>(type))
    return unsignedValue ? convert.operator()<arith::UIToFPOp>()
                         : convert.operator()<arith::SIToFPOp>();
  if (!widens)
    return convert.operator()<arith::TruncIOp>();
  return unsignedValue ? convert.operator()<arith::ExtUIOp>()
                       : convert.operator()<arith::ExtSIOp>();
}

Number Number::bitsAs(Type type) const {
  return {*builder, arith::BitcastOp::create(*builder, type, scalar)};
}

/// LLVM's conversion is undefined out of range, and ONNX leaves it open. This one gives the nearest
/// integer there, and 0 for NaN.
Number Number::saturatingInteger(IntegerType type) const {
  unsigned bits = type.getWidth();
  double limit = std::ldexp(1, type.isUnsigned() ? bits : bits - 1);
  Number tooLarge = *this >= constant(limit), lowest = constant(type.isUnsigned() ? 0 : -limit);
  Number inRange = (*this < lowest).choose(lowest, (*this < limit).choose(*this, constant(0)));
  Value converted =
      type.isUnsigned()
          ? Value(arith::FPToUIOp::create(*builder, storageType(type), inRange.scalar))
          : Value(arith::FPToSIOp::create(*builder, storageType(type), inRange.scalar));
  Number integer(*builder, converted, type.isUnsigned());
  return tooLarge.choose(integer.constant(type.isUnsigned() ? APInt::getMaxValue(bits)
                                                            : APInt::getSignedMaxValue(bits)),
                         integer);
}

Number Number::operator-() const {
  return isFloat() ? apply<arith::NegFOp>() : constant(0) - *this;
}

Number Number::operator+(Number other) const {
  return isFloat() ? apply<arith::AddFOp>(other) : apply<arith::AddIOp>(other);
}

Number Number::operator-(Number other) const {
  return isFloat() ? apply<arith::SubFOp>(other) : apply<arith::SubIOp>(other);
}

Number Number::operator*(Number other) const {
  return isFloat() ? apply<arith::MulFOp>(other) : apply<arith::MulIOp>(other);
}

/// 1 in place of the divisors on which the processor may trap: 0 and -1.
Number Number::safeDivisor() const {
  Number traps = unsignedValue ? equals(0) : equals(0) | equals(-1);
  return traps.choose(constant(1), *this);
}

Number Number::operator/(Number other) const {
  if (isFloat())
    return apply<arith::DivFOp>(other);
  Number divisor = other.safeDivisor();
  Number quotient = unsignedValue ? apply<arith::DivUIOp>(divisor) : apply<arith::DivSIOp>(divisor);
  // For 0 and -1, the product is the answer.
  return divisor.equals(other).choose(quotient, *this * other);
}

Number Number::operator%(Number other) const {
  if (isFloat())
    return apply<arith::RemFOp>(other);
  return unsignedValue ? apply<arith::RemUIOp>(other.safeDivisor())
                       : apply<arith::RemSIOp>(other.safeDivisor());
}

Number Number::operator&(Number other) const { return apply<arith::AndIOp>(other); }

Number Number::operator|(Number other) const { return apply<arith::OrIOp>(other); }

Number Number::operator^(Number other) const { return apply<arith::XOrIOp>(other); }

Number Number::equals(Number other) const {
  return compare(*builder, *this, other, CmpFPredicate::OEQ, CmpIPredicate::eq, CmpIPredicate::eq);
}

Number Number::differs(Number other) const {
  return compare(*builder, *this, other, CmpFPredicate::UNE, CmpIPredicate::ne, CmpIPredicate::ne);
}

Number Number::operator<(Number other) const {
  return compare(*builder, *this, other, CmpFPredicate::OLT, CmpIPredicate::slt,
                 CmpIPredicate::ult);
}

Number Number::operator<=(Number other) const {
  return compare(*builder, *this, other, CmpFPredicate::OLE, CmpIPredicate::sle,
                 CmpIPredicate::ule);
}

Number Number::choose(Number ifTrue, Number ifFalse) const {
  return {*builder, arith::SelectOp::create(*builder, scalar, ifTrue.scalar, ifFalse.scalar),
          ifTrue.unsignedValue};
}

Number Number::max(Number other) const {
  if (isFloat())
    return apply<arith::MaximumFOp>(other);
  return unsignedValue ? apply<arith::MaxUIOp>(other) : apply<arith::MaxSIOp>(other);
}

Number Number::min(Number other) const {
  if (isFloat())
    return apply<arith::MinimumFOp>(other);
  return unsignedValue ? apply<arith::MinUIOp>(other) : apply<arith::MinSIOp>(other);
}

Number Number::abs() const {
  if (isFloat())
    return apply<math::AbsFOp>();
  return unsignedValue ? *this : max(-*this);
}

} // namespace stairwell::onnx
