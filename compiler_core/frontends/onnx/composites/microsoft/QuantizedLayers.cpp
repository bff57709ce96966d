#include "compiler_core/frontends/onnx/composites/Expansion.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

/// Operand `first`, by the scale and zero point that follow it.
Expr dequantized(unsigned first, Expansion &e) {
  e.require(isEqual(e.input(first + 1).count(), 1), "a scale is not a single value");
  return e.input(first).apply("DequantizeLinear", {e.input(first + 1), e.input(first + 2)});
}

/// By operand `scale` and the zero point that follows it, to the type of `like`.
Expr requantized(const Expr &y, unsigned scale, const Expr &like, Expansion &e) {
  e.require(isEqual(e.input(scale).count(), 1), "a scale is not a single value");
  Expr zeroPoint = e.input(scale + 1);
  return y.apply("QuantizeLinear", {e.input(scale), zeroPoint ? zeroPoint : like.like(0)});
}

Exprs binary(Expansion &e) {
  Expr a = dequantized(0, e), b = dequantized(3, e);
  return {
      requantized(e.opType() == OpName("microsoft.QLinearAdd") ? a + b : a * b, 6, e.input(0), e)};
}

Exprs sigmoid(Expansion &e) {
  return {requantized(dequantized(0, e).apply("Sigmoid"), 3, e.input(0), e)};
}

Exprs leakyRelu(Expansion &e) {
  return {requantized(dequantized(0, e).apply("LeakyRelu", {}, e.inherited({"alpha"})), 3,
                      e.input(0), e)};
}

Exprs softmax(Expansion &e) {
  Expr x = dequantized(0, e);
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  // Before opset 13, all axes from `axis` on count as one.
  Expr rows =
      e.intOf("opset") < 13 ? x.reshape(join({x.sizes(0, axis), product(x.sizes(axis))})) : x;
  return {requantized(rows.apply("Softmax", {}, e.intAttr("axis", axis)).reshape(x.shape()), 3,
                      e.input(0), e)};
}

Exprs averagePool(Expansion &e) {
  Expr x = dequantized(0, e);
  if (!e.checkRank(x, "X", 3, INT64_MAX))
    return {};
  int64_t channels = e.flag("channels_last") ? x.rank() - 1 : 1;
  x = x.moveAxis(channels, 1);
  Expr y = e.opType() == OpName("microsoft.QLinearGlobalAveragePool")
               ? x.reduce("ReduceMean", axesFrom(2, x.rank()))
               : x.apply("AveragePool", {},
                         e.inherited({"auto_pad", "ceil_mode", "count_include_pad", "kernel_shape",
                                      "pads", "strides"}));
  return {requantized(y.moveAxis(1, channels), 3, e.input(0), e)};
}

Exprs where(Expansion &e) {
  return {requantized(e.input(0).choose(dequantized(1, e), dequantized(4, e)), 7, e.input(1), e)};
}

Exprs concat(Expansion &e) {
  unsigned count = e.composite->getNumOperands();
  if (!e.check(count >= 5 && count % 3 == 2, "each input needs a scale and a zero point"))
    return {};
  SmallVector<Expr> parts;
  for (unsigned first = 2; first < count; first += 3)
    parts.push_back(requantized(dequantized(first, e), 0, e.input(1), e));
  return {parts.front().concat(ArrayRef(parts).drop_front(), e.intOf("axis"))};
}

Expr sumsOf(const Expr &a, const Expr &aZero, const Expr &b, const Expr &bZero) {
  return a.apply("MatMulInteger", {b, aZero, bZero});
}

Expr scaled(const Expr &sums, const Expr &scale, const Expr &bias, Expansion &e) {
  e.requireBroadcastTo(scale, "a scale", sums.shape());
  e.requireBroadcastTo(bias, "the bias", sums.shape());
  Expr y = sums.cast(e.f32) * scale;
  return bias ? y + bias.cast(e.f32) : y;
}

Exprs dynamicQuantizeMatMul(Expansion &e) {
  Operation *left = e.create("DynamicQuantizeLinear", {e.input(0)}, {}, 3);
  auto part = [&](unsigned index) { return e.wrap(left->getResult(index)); };
  return {scaled(sumsOf(part(0), part(2), e.input(1), e.input(3)), part(1) * e.input(2), e.input(4),
                 e)};
}

Exprs matMulIntegerToFloat(Expansion &e) {
  return {scaled(sumsOf(e.input(0), e.input(4), e.input(1), e.input(5)),
                 e.input(2).cast(e.f32) * e.input(3).cast(e.f32), e.input(6), e)
              .cast(e.input(2).type())};
}

Exprs gemm(Expansion &e) {
  Expr a = e.input(0), b = e.input(3);
  if (!e.checkRank(a, "A", 2, 2) || !e.checkRank(b, "B", 2, 2) ||
      !e.check(bool(e.input(7)) == bool(e.input(8)), "y_scale and y_zero_point go together"))
    return {};
  Expr sums = sumsOf(a.moveAxis(e.flag("transA"), 0), e.input(2), b.moveAxis(e.flag("transB"), 0),
                     e.input(5));
  e.requireBroadcastTo(e.input(6), "C", sums.shape());
  Expr y = scaled(e.input(6) ? sums + e.input(6) : sums, e.input(1) * e.input(4) * e.real("alpha"),
                  {}, e);
  return {e.input(7) ? requantized(y, 7, a, e) : y};
}

} // namespace

void defineMicrosoftQuantizedLayers(DefinitionTable &table) {
  table["microsoft.DynamicQuantizeMatMul"] = dynamicQuantizeMatMul;
  table["microsoft.MatMulIntegerToFloat"] = matMulIntegerToFloat;
  table["microsoft.QGemm"] = gemm;
  table["microsoft.QLinearAdd"] = binary;
  table["microsoft.QLinearAveragePool"] = averagePool;
  table["microsoft.QLinearConcat"] = concat;
  table["microsoft.QLinearGlobalAveragePool"] = averagePool;
  table["microsoft.QLinearLeakyRelu"] = leakyRelu;
  table["microsoft.QLinearMul"] = binary;
  table["microsoft.QLinearSigmoid"] = sigmoid;
  table["microsoft.QLinearSoftmax"] = softmax;
  table["microsoft.QLinearWhere"] = where;
}

} // namespace stairwell::onnx
