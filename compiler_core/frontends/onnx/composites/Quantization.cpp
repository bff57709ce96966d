#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include <cmath>

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// A scale or zero point, which is for the whole of `x`, for each slice of an axis, or for each
/// block along it, in a shape that broadcasts with `x`.
Expr spreadOver(const Expr &x, const Expr &parameter, Expansion &e) {
  if (parameter.count() == 1)
    return parameter.reshape({});
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  Size block = e.intOf("block_size");
  if (block == 0) {
    e.requireShape(parameter, "a scale or zero point", x.size(axis));
    return parameter.along(axis, x.rank());
  }
  e.require(isLess(0, block), "block_size is negative");
  e.requireShape(parameter, "a scale or zero point",
                 join({x.sizes(0, axis), ceilDiv(x.size(axis), block), x.sizes(axis + 1)}));
  return parameter.gather(e.iota(x.size(axis)) / block, axis);
}

/// Rounds, moves by the zero point, and saturates to the integer type.
Expr quantized(const Expr &scaled, const Expr &zeroPoint, Type type, Expansion &e) {
  if (isSmall(type) && isa<FloatType>(type))
    return (zeroPoint ? scaled.cast(e.f32) + zeroPoint.cast(e.f32) : scaled)
        .rounded(type, e.inherited({"saturate"}));
  if (!e.check(type.isInteger(4) || type.isInteger(8) || type.isInteger(16),
               "it gives floats of 8 bits, or integers of 4, 8 or 16"))
    return scaled;
  double range = std::exp2(type.getIntOrFloatBitWidth());
  double lowest = type.isUnsignedInteger() ? 0 : -range / 2;
  Expr x = scaled.widened(), zero = zeroPoint ? zeroPoint.cast(x.type()) : x.like(0);
  Expr least = lowest - zero, most = least + (range - 1);
  // Not Clip: NaN is to give the lowest value, as in ONNX Runtime.
  x = (x > least).choose(x, least);
  x = (x < most).choose(x, most);
  // Next to this number floats are whole, so adding it rounds to even and leaves the integer in the
  // low bits. That spares Round and a saturating Cast, which take as long as all the rest.
  bool isDouble = x.type().isF64();
  Type bits = isDouble ? e.i64 : e.builder.getI32Type();
  Expr rounded =
      (x + (isDouble ? 0x1.8p52 : 0x1.8p23)).apply("BitCast", {}, {{"to", TypeAttr::get(bits)}});
  return (zeroPoint ? rounded + zeroPoint.cast(bits) : rounded).cast(type);
}

Exprs quantizeLinear(Expansion &e) {
  Expr x = e.input(0), scale = e.input(1), zeroPoint = e.input(2);
  Type precision = e.typeOr("precision", scale.type().isInteger() ? e.f32 : scale.type());
  Type type =
      zeroPoint ? zeroPoint.type() : e.typeOr("output_dtype", e.builder.getIntegerType(8, false));
  Expr scaled =
      (x.rounded(precision).widened() / spreadOver(x, scale, e).rounded(precision).widened())
          .rounded(precision);
  return {quantized(scaled, zeroPoint ? spreadOver(x, zeroPoint, e) : Expr(), type, e)};
}

Exprs dequantizeLinear(Expansion &e) {
  Expr x = e.input(0), y = x.cast(e.f32);
  if (e.input(2))
    y = y - spreadOver(x, e.input(2), e).cast(e.f32);
  return {(y * spreadOver(x, e.input(1), e).cast(e.f32))
              .cast(e.typeOr("output_dtype", e.input(1).type()))};
}

Exprs dynamicQuantizeLinear(Expansion &e) {
  Expr x = e.input(0);
  Type byte = e.builder.getIntegerType(8, false);
  SmallVector<int64_t> all = axesFrom(0, x.rank());
  Expr lowest = x.reduce("ReduceMin", all, false).apply("Min", {0});
  Expr range = x.reduce("ReduceMax", all, false).apply("Max", {0}) - lowest;
  Expr scale = equal(range, 0).choose(1, range / 255);
  Expr zeroPoint = quantized(0 - lowest / scale, {}, byte, e);
  return {quantized(x / scale, zeroPoint, byte, e), scale, zeroPoint};
}

/// The product or convolution of two operands, and where their parameters line up: a vector of
/// them is for the rows of the left matrix, the columns of the right one, or each filter.
class IntegerProduct {
public:
  explicit IntegerProduct(Expansion &e) : e(e), isConvolution(e.opType().str().contains("Conv")) {}

  Expr of(const Expr &a, const Expr &aZero, const Expr &b, const Expr &bZero, const Expr &bias) {
    Expr left = centred(a, aZero ? forLeft(aZero) : Expr());
    Expr right = centred(b, bZero && isConvolution ? bZero.along(0, b.rank()) : bZero);
    if (!isConvolution)
      return matMul(left, right);
    return left.apply(
        "Conv", {right, bias},
        e.inherited({"auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"}));
  }

  Expr forLeft(const Expr &parameter) const {
    if (parameter.count() == 1 || isConvolution)
      return parameter.reshape({});
    return parameter.rank() == 1 ? parameter.unsqueeze(1) : parameter;
  }

  Expr forResult(const Expr &rightParameter, const Expr &result) const {
    return isConvolution ? rightParameter.along(1, result.rank()) : rightParameter;
  }

private:
  Expr centred(const Expr &x, const Expr &zeroPoint) {
    e.check(x.type().isInteger(8) && (!zeroPoint || zeroPoint.type() == x.type()),
            "each operand and its zero point must be of one 8-bit type");
    e.requireBroadcastTo(zeroPoint, "a zero point", x.shape());
    Type i32 = e.builder.getI32Type();
    return zeroPoint ? x.cast(i32) - zeroPoint.cast(i32) : x.cast(i32);
  }

  Expansion &e;
  bool isConvolution;
};

Exprs integerProduct(Expansion &e) {
  return {IntegerProduct(e).of(e.input(0), e.input(2), e.input(1), e.input(3), {})};
}

Exprs quantizedProduct(Expansion &e) {
  IntegerProduct product(e);
  Expr sums = product.of(e.input(0), e.input(2), e.input(3), e.input(5), e.input(8));
  Expr scale = product.forLeft(e.input(1)).widened() *
               product.forResult(e.input(4), sums).widened() /
               product.forLeft(e.input(6)).widened();
  e.requireBroadcastTo(scale, "a scale", sums.shape());
  return {quantized(sums.cast(scale.type()) * scale, product.forLeft(e.input(7)), e.input(7).type(),
                    e)};
}

} // namespace

void defineQuantization(DefinitionTable &table) {
  table["ConvInteger"] = integerProduct;
  table["MatMulInteger"] = integerProduct;
  table["DequantizeLinear"] = dequantizeLinear;
  table["DynamicQuantizeLinear"] = dynamicQuantizeLinear;
  table["QLinearConv"] = quantizedProduct;
  table["QLinearMatMul"] = quantizedProduct;
  table["QuantizeLinear"] = quantizeLinear;
}

} // namespace stairwell::onnx
