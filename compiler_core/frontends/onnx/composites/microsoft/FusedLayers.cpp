#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

/// `x` plus a vector along its last axis, if there is one.
Expr biased(const Expr &x, const Expr &bias, Expansion &e) {
  e.requireShape(bias, "the bias", x.size(-1));
  return bias ? x + bias.cast(x.type()) : x;
}

Exprs biasGelu(Expansion &e) {
  StringRef form = e.opType() == OpName("microsoft.FastGelu") ? "tanh" : "none";
  return {biased(e.input(0).widened(), e.input(1), e)
              .apply("Gelu", {}, e.stringAttr("approximate", form))
              .cast(e.input(0).type())};
}

Exprs quickGelu(Expansion &e) {
  Expr x = e.input(0).widened();
  return {(x * (x * e.real("alpha")).apply("Sigmoid")).cast(e.input(0).type())};
}

Expr normalized(const Expr &x, OpName op, ArrayRef<Operand> parameters, Expansion &e) {
  e.requireShape(std::get<Expr>(parameters.front().value), "gamma", x.size(-1));
  return x.apply(op, parameters, e.floatAttr("epsilon", e.real("epsilon")));
}

Exprs skipLayerNormalization(Expansion &e) {
  bool isSimplified = e.opType() == OpName("microsoft.SkipSimplifiedLayerNormalization");
  Expr x = e.input(0);
  if (!e.check(!e.wantsResult(1) && !e.wantsResult(2), "its statistics are not supported") ||
      !e.requireBroadcastTo(e.input(1), "skip", x.shape()))
    return {};
  Expr sum = biased(x.widened() + e.input(1).widened(), e.input(isSimplified ? 3 : 4), e);
  Expr gamma = e.input(2).widened();
  Expr y = isSimplified ? normalized(sum, "RMSNormalization", {gamma}, e)
                        : biased(normalized(sum, "LayerNormalization", {gamma}, e), e.input(3), e);
  return {y.cast(x.type()), {}, {}, sum.cast(x.type())};
}

Exprs embedLayerNormalization(Expansion &e) {
  Expr words = e.input(0), segments = e.input(1), mask = e.input(7);
  if (!e.checkRank(words, "input_ids", 2, 2) || !e.requireShape(mask, "mask", words.shape()) ||
      !e.requireShape(segments, "segment_ids", words.shape()) ||
      !e.requireBroadcastTo(e.input(8), "position_ids", words.shape()) ||
      !e.check(bool(segments) == bool(e.input(4)), "segment_ids and their embedding go together"))
    return {};
  auto rows = [&](unsigned table, const Expr &ids) {
    e.requireShape(e.input(table), "an embedding", {e.input(table).size(0), e.input(5).size(0)});
    return e.input(table).gather(ids, 0).widened();
  };
  Expr sum = rows(2, words) + rows(3, e.input(8) ? e.input(8) : e.iota(words.size(1)));
  if (segments)
    sum = sum + rows(4, segments);
  Expr y = biased(normalized(sum, "LayerNormalization", {e.input(5).widened()}, e), e.input(6), e);
  Type i32 = e.builder.getI32Type(), type = e.input(2).type();
  Expr lengths = mask ? equal(mask, 1).cast(i32).reduce("ReduceSum", {1}, false)
                      : e.number(0, i32).expand(words.size(0));
  return {y.cast(type), lengths, sum.cast(type)};
}

Expr activated(const Expr &x, ArrayRef<double> parameters, Expansion &e) {
  StringRef name = e.choice("activation",
                            {"", "Clip", "Elu", "HardSigmoid", "HardSwish", "LeakyRelu", "Relu",
                             "Selu", "Sigmoid", "Softplus", "Softsign", "Tanh", "ThresholdedRelu"});
  std::optional<OpName> op = OpName::find(name);
  if (!op)
    return x;
  if (name == "Clip")
    return e.check(parameters.size() == 2, "Clip needs its two bounds")
               ? x.apply("Clip", {parameters[0], parameters[1]})
               : x;
  SmallVector<NamedAttribute> attributes;
  ArrayRef<StringAttr> names =
      OperationName(op->withDialect(), x.type().getContext()).getAttributeNames();
  for (auto [attribute, value] : llvm::zip(names, parameters))
    attributes.push_back(e.floatAttr(attribute, value));
  return x.apply(*op, {}, attributes);
}

Exprs fusedConv(Expansion &e) {
  Expr y = e.input(0).apply(
      "Conv", {e.input(1), e.input(2)},
      e.inherited({"auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"}));
  e.requireShape(e.input(3), "Z", y.shape());
  SmallVector<double> parameters;
  if (auto given = e.composite->getAttrOfType<ArrayAttr>("activation_params"))
    for (FloatAttr parameter : given.getAsRange<FloatAttr>())
      parameters.push_back(parameter.getValueAsDouble());
  return {activated(e.input(3) ? y + e.input(3) : y, parameters, e)};
}

Exprs fusedGemm(Expansion &e) {
  Expr y = e.input(0).apply("Gemm", {e.input(1), e.input(2)},
                            e.inherited({"alpha", "beta", "transA", "transB"}));
  SmallVector<double> parameters;
  for (StringRef name : {"activation_alpha", "activation_beta", "activation_gamma"})
    if (std::optional<double> given = e.optionalReal(name))
      parameters.push_back(*given);
  e.check(parameters.empty() || e.optionalReal("activation_alpha"), "activation_alpha is missing");
  return {activated(y, parameters, e)};
}

Exprs fusedMatMul(Expansion &e) {
  auto oriented = [&](Expr x, const std::string &side) {
    if (e.flag("transBatch" + side) && e.checkRank(x, side, 3, INT64_MAX))
      x = x.moveAxis(0, x.rank() - 2);
    return e.flag("trans" + side) && x.rank() > 1 ? x.moveAxis(x.rank() - 1, x.rank() - 2) : x;
  };
  Expr y = matMul(oriented(e.input(0), "A").widened(), oriented(e.input(1), "B").widened());
  return {(e.real("alpha") == 1 ? y : y * e.real("alpha")).cast(e.input(0).type())};
}

} // namespace

void defineMicrosoftFusedLayers(DefinitionTable &table) {
  table["microsoft.BiasGelu"] = biasGelu;
  table["microsoft.EmbedLayerNormalization"] = embedLayerNormalization;
  table["microsoft.FastGelu"] = biasGelu;
  table["microsoft.FusedConv"] = fusedConv;
  table["microsoft.FusedGemm"] = fusedGemm;
  table["microsoft.FusedMatMul"] = fusedMatMul;
  table["microsoft.QuickGelu"] = quickGelu;
  table["microsoft.SkipLayerNormalization"] = skipLayerNormalization;
  table["microsoft.SkipSimplifiedLayerNormalization"] = skipLayerNormalization;
}

} // namespace stairwell::onnx
