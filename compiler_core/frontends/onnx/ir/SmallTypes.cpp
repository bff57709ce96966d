#include "compiler_core/frontends/onnx/ir/SmallTypes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <cmath>

using namespace mlir;

namespace stairwell::onnx {
namespace {

constexpr int wideFractionBits = 23, wideBias = 127, signBit = 0x80;

struct Float8 {
  explicit Float8(Type type) {
    const llvm::fltSemantics &semantics = cast<FloatType>(type).getFloatSemantics();
    auto code = [](const APFloat &value) { return int(value.bitcastToAPInt().getZExtValue()); };
    int fractionBits = int(APFloat::semanticsPrecision(semantics)) - 1;
    int leastExponent = APFloat::semanticsMinExponent(semantics);
    droppedBits = wideFractionBits - fractionBits;
    rebias = std::ldexp(wideBias - 1 + leastExponent, wideFractionBits);
    leastNormal = std::ldexp(1, leastExponent);
    step = std::ldexp(1, leastExponent - fractionBits);
    largest = code(APFloat::getLargest(semantics));
    nan = code(APFloat::getQNaN(semantics));
    hasInfinity = APFloat::semanticsHasInf(semantics);
  }

  /// Some formats spend the code of -0 on NaN.
  bool hasNegativeZero() const { return nan != signBit; }

  int droppedBits, largest, nan;
  /// What an f32 of the same value has more in its exponent's bits, and the gap between subnormals.
  double rebias, step, leastNormal;
  bool hasInfinity;
};

Number shiftedLeft(Number x, int bits) { return x.apply<arith::ShLIOp>(x.constant(bits)); }
Number shiftedRight(Number x, int bits) { return x.apply<arith::ShRUIOp>(x.constant(bits)); }

Number decodeFloat(Number byte, const Float8 &format, Builder builder) {
  Type f32 = builder.getF32Type();
  Number code = byte.to(builder.getI32Type()), magnitude = code & code.constant(signBit - 1);
  Number subnormal = magnitude.to(f32) * format.step;
  Number normal = (shiftedLeft(magnitude, format.droppedBits) + format.rebias).bitsAs(f32);
  Number x = (subnormal < format.leastNormal).choose(subnormal, normal);
  if (format.hasInfinity)
    x = magnitude.equals(format.largest + 1).choose(x.constant(INFINITY), x);
  x = magnitude.equals(code).choose(x, -x);
  Number isNan = format.hasNegativeZero() ? magnitude > format.largest + format.hasInfinity
                                          : (code & code.constant(UINT8_MAX)).equals(format.nan);
  return isNan.choose(x.constant(NAN), x);
}

Number encodeFloat(Number x, const Float8 &format, bool saturates, Builder builder) {
  Type i32 = builder.getI32Type();
  Number size = x.abs(), bits = size.bitsAs(i32);
  // Next to this number floats are one step apart, so adding it rounds and counts the steps.
  Number anchor = x.constant(std::ldexp(format.step, wideFractionBits));
  Number subnormal = (size + anchor).bitsAs(i32) - anchor.bitsAs(i32);
  Number toEven = shiftedRight(bits, format.droppedBits) & bits.constant(1);
  Number normal =
      shiftedRight(bits + (std::ldexp(1, format.droppedBits - 1) - 1 - format.rebias) + toEven,
                   format.droppedBits);
  Number code = (size < format.leastNormal).choose(subnormal, normal);
  int tooLarge = saturates ? format.largest : format.hasInfinity ? format.largest + 1 : format.nan;
  code = (code > format.largest).choose(code.constant(tooLarge), code);
  code = x.differs(x).choose(code.constant(format.nan), code);
  Number withSign = code | (shiftedRight(x.bitsAs(i32), 24) & code.constant(signBit));
  return (format.hasNegativeZero() ? withSign : code.equals(0).choose(code, withSign))
      .to(builder.getI8Type());
}

} // namespace

Number decodeSmall(Number byte, Type type, Builder builder) {
  if (isa<FloatType>(type))
    return decodeFloat(byte, Float8(type), builder);
  Number bits = byte.to(builder.getI8Type()) & byte.constant(0xF);
  return type.isUnsignedInteger() ? bits : (bits ^ bits.constant(8)) - 8;
}

Number encodeSmall(Number value, Type type, bool saturates, Builder builder) {
  if (isa<FloatType>(type))
    return encodeFloat(value.to(builder.getF32Type()), Float8(type), saturates, builder);
  Number byte = value.to(builder.getI32Type()).to(builder.getI8Type());
  return byte & byte.constant(0xF);
}

} // namespace stairwell::onnx
