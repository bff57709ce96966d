#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// The variance comes from the deviations, since the mean of squares would cancel.
struct Moments {
  Moments(const Expr &x, ArrayRef<int64_t> axes)
      : mean(x.reduce("ReduceMean", axes)), deviation(x - mean),
        variance((deviation * deviation).reduce("ReduceMean", axes)) {}

  Expr mean, deviation, variance;
};

Expr inverseRoot(const Expr &variance, Expansion &e) {
  return (variance + e.real("epsilon")).apply("Sqrt").apply("Reciprocal");
}

Expr standardized(const Expr &x, ArrayRef<int64_t> axes, Expansion &e) {
  Moments moments(x, axes);
  return moments.deviation * inverseRoot(moments.variance, e);
}

/// Before opset 9, a BatchNormalization may have parameters for each element of a sample instead.
bool requireOneForEachChannel(Expansion &e) {
  Expr x = e.input(0);
  Shape shape = e.input(1).rank() > 1 && e.opType().str().starts_with("Batch") ? x.sizes(1)
                                                                               : Shape{x.size(1)};
  for (auto [index, name] :
       llvm::enumerate(std::array{"the scale", "the bias", "the mean", "the variance"}))
    e.requireShape(e.input(1 + index), name, shape);
  return e.checkRank(x, "X", 1, INT64_MAX);
}

/// Applies operands 1 and 2, the scale and bias of each channel, and returns to the input's type.
Expr scaledByChannel(const Expr &y, Expansion &e) {
  auto perChannel = [&](unsigned index) {
    return e.input(index).cast(y.type()).along(1, y.rank());
  };
  return (y * perChannel(1) + perChannel(2)).cast(e.input(0).type());
}

/// One Mul and one Add, by factors that fold to constants.
Exprs batchNormalizationInference(Expansion &e) {
  if (!requireOneForEachChannel(e))
    return {};
  Expr x = e.input(0).widened();
  auto parameter = [&](unsigned index) { return e.input(index).cast(x.type()); };
  Expr factor = parameter(1) / (parameter(4) + e.real("epsilon")).apply("Sqrt");
  Expr offset = parameter(2) - parameter(3) * factor;
  return {(x * factor.along(1, x.rank()) + offset.along(1, x.rank())).cast(e.input(0).type())};
}

Exprs batchNormalizationTraining(Expansion &e) {
  if (!requireOneForEachChannel(e))
    return {};
  Expr x = e.input(0).widened();
  SmallVector<int64_t> axes = axesFrom(1 + e.input(1).rank(), x.rank());
  axes.insert(axes.begin(), 0);
  Moments moments(x, axes);
  auto running = [&](const Expr &old, const Expr &current) {
    double momentum = e.real("momentum");
    return (old.cast(x.type()) * momentum + current.reshape(old.shape()) * (1 - momentum))
        .cast(old.type());
  };
  return {scaledByChannel(moments.deviation * inverseRoot(moments.variance, e), e),
          running(e.input(3), moments.mean), running(e.input(4), moments.variance)};
}

Exprs instanceNormalization(Expansion &e) {
  Expr x = e.input(0).widened();
  if (!e.checkRank(x, "the input", 3, INT64_MAX) || !requireOneForEachChannel(e))
    return {};
  return {scaledByChannel(standardized(x, axesFrom(2, x.rank()), e), e)};
}

Exprs groupNormalization(Expansion &e) {
  Expr x = e.input(0).widened();
  Size groups = e.intOf("num_groups");
  Size channels = e.divide(x.size(1), groups, "the groups do not divide the channels");
  if (!e.checkRank(x, "X", 2, INT64_MAX) || !requireOneForEachChannel(e))
    return {};
  Expr grouped = x.reshape({x.size(0), groups, channels * product(x.sizes(2))});
  return {scaledByChannel(standardized(grouped, {2}, e).reshape(x.shape()), e)};
}

SmallVector<int64_t> trailingAxes(const Expr &x, Expansion &e) {
  return axesFrom(e.axisIn(e.intOf("axis"), x.rank()), x.rank());
}

Exprs layerNormalization(Expansion &e) {
  Expr x = e.input(0).widened();
  if (!e.requireBroadcastTo(e.input(1), "Scale", x.shape()) ||
      !e.requireBroadcastTo(e.input(2), "B", x.shape()))
    return {};
  Moments moments(x, trailingAxes(x, e));
  Expr inverse = inverseRoot(moments.variance, e);
  Expr y = moments.deviation * inverse * e.input(1).widened();
  if (e.input(2))
    y = y + e.input(2).widened();
  Type stash = e.typeOr("stash_type", e.f32);
  return {y.cast(e.input(0).type()), e.wantsResult(1) ? moments.mean.cast(stash) : Expr(),
          e.wantsResult(2) ? inverse.cast(stash) : Expr()};
}

Exprs rmsNormalization(Expansion &e) {
  Expr x = e.input(0).widened(), scale = e.input(1);
  if (!e.requireBroadcastTo(scale, "scale", x.shape()))
    return {};
  Expr y = x * inverseRoot((x * x).reduce("ReduceMean", trailingAxes(x, e)), e);
  return {(y * scale.cast(x.type())).cast(scale.type())};
}

Exprs lpNormalization(Expansion &e) {
  Expr x = e.input(0).widened();
  int64_t p = e.intOf("p"), axis = e.intOf("axis");
  if (!e.check(p == 1 || p == 2, "p must be 1 or 2"))
    return {};
  Expr norm = p == 1 ? x.apply("Abs").reduce("ReduceSum", axis)
                     : (x * x).reduce("ReduceSum", axis).apply("Sqrt");
  return {(x / equal(norm, 0).choose(1, norm)).cast(e.input(0).type())};
}

Exprs meanVarianceNormalization(Expansion &e) {
  SmallVector<int64_t> axes = integersAttribute(e.composite, "axes");
  if (axes.empty())
    axes = e.composite->hasAttr("axes") ? axesFrom(0, e.input(0).rank())
                                        : SmallVector<int64_t>{0, 2, 3};
  Moments moments(e.input(0).widened(), axes);
  return {(moments.deviation / (moments.variance.apply("Sqrt") + 1e-9)).cast(e.input(0).type())};
}

Exprs localResponseNormalization(Expansion &e) {
  Expr x = e.input(0).widened();
  int64_t size = e.intOf("size");
  if (!e.checkRank(x, "X", 2, INT64_MAX) || !e.check(size > 0, "size must be positive"))
    return {};
  Expr mean = (x * x)
                  .reshape({x.size(0), 1, x.size(1), product(x.sizes(2))})
                  .apply("AveragePool", {},
                         {e.intsAttr("kernel_shape", {size, 1}), e.intAttr("count_include_pad", 1),
                          e.intsAttr("pads", {(size - 1) / 2, 0, size / 2, 0})})
                  .reshape(x.shape());
  Expr divisor = (mean * e.real("alpha") + e.real("bias")).apply("Pow", {e.real("beta")});
  return {(x / divisor).cast(e.input(0).type())};
}

} // namespace

void defineNormalizations(DefinitionTable &table) {
  table["BatchNormalization"] = batchNormalizationTraining;
  table["BatchNormalizationInferenceMode"] = batchNormalizationInference;
  table["GroupNormalization"] = groupNormalization;
  table["InstanceNormalization"] = instanceNormalization;
  table["LRN"] = localResponseNormalization;
  table["LayerNormalization"] = layerNormalization;
  table["LpNormalization"] = lpNormalization;
  table["MeanVarianceNormalization"] = meanVarianceNormalization;
  table["RMSNormalization"] = rmsNormalization;
}

} // namespace stairwell::onnx
