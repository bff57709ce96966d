#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

Expr asFloats(const Expr &x, Expansion &e) {
  return x.type().isInteger() ? x.cast(e.f64) : x.widened();
}

/// Over the composite's own axes.
Expr reduced(const Expr &x, OpName op, Expansion &e) {
  return x.apply(op, {e.input(1)}, e.inherited({"keepdims", "noop_with_empty_axes"}));
}

Exprs compoundReduction(Expansion &e) {
  StringRef kind = e.opType().str().drop_front(strlen("Reduce"));
  Expr x = kind == "L1" || kind == "SumSquare" ? e.input(0).widened() : asFloats(e.input(0), e);
  Expr sum = reduced(kind == "L1" ? x.apply("Abs") : kind == "LogSum" ? x : x * x, "ReduceSum", e);
  Expr y = kind == "L2" ? sum.apply("Sqrt") : kind == "LogSum" ? sum.apply("Log") : sum;
  return {y.cast(e.input(0).type())};
}

Exprs reduceLogSumExp(Expansion &e) {
  if (!e.shapes.integersOf(e.input(1)))
    return {};
  Expr x = asFloats(e.input(0), e);
  Expr largest = x.apply("ReduceMax", {e.input(1)}, e.inherited({"noop_with_empty_axes"}));
  Expr shift = largest.apply("IsInf").choose(0, largest);
  Expr y = reduced((x - shift).apply("Exp"), "ReduceSum", e).apply("Log");
  return {(y + shift.reshape(y.shape())).cast(e.input(0).type())};
}

Expr logSoftmaxOf(const Expr &x, int64_t axis) {
  Expr shifted = x - x.reduce("ReduceMax", axis);
  return shifted - shifted.apply("Exp").reduce("ReduceSum", axis).apply("Log");
}

Exprs logSoftmax(Expansion &e) {
  return {logSoftmaxOf(e.input(0).widened(), e.intOf("axis")).cast(e.input(0).type())};
}

Exprs hardmax(Expansion &e) {
  Expr x = e.input(0);
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  if (e.failed())
    return {};
  Expr first = x.apply("ArgMax", {}, e.intAttr("axis", axis));
  return {equal(e.iota(x.size(axis)).along(axis, x.rank()), first).cast(x.type())};
}

Exprs flattenedSoftmax(Expansion &e) {
  Expr x = e.input(0);
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  Expr rows = x.reshape(join({x.sizes(0, axis), product(x.sizes(axis))}));
  return {rows.apply("Softmax").reshape(x.shape())};
}

Exprs globalPool(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(x, "X", 2, INT64_MAX))
    return {};
  return {x.reduce(e.opType() == "GlobalMaxPool" ? OpName("ReduceMax") : OpName("ReduceMean"),
                   axesFrom(2, x.rank()))};
}

Exprs normOf(Expansion &e, function_ref<Expr(const Expr &)> sum) {
  auto p = static_cast<double>(e.intOf("p"));
  if (!e.check(p >= 1, "p must be positive") || !e.checkRank(e.input(0), "X", 3, INT64_MAX))
    return {};
  Expr powers = e.input(0).widened().apply("Abs").apply("Pow", {p});
  return {sum(powers).apply("Pow", {1 / p}).cast(e.input(0).type())};
}

Exprs globalLpPool(Expansion &e) {
  return normOf(e, [](const Expr &x) { return x.reduce("ReduceSum", axesFrom(2, x.rank())); });
}

/// Padded so far that every window is whole, an average is the sum over a constant.
Exprs lpPool(Expansion &e) {
  SmallVector<int64_t> given = integersAttribute(e.composite, "kernel_shape");
  Shape kernel(given.begin(), given.end());
  auto window = resolveWindow(e.composite, e.input(0).sizes(2), kernel);
  if (failed(window))
    return e.giveUp();
  Shape before, after;
  for (const WindowAxis &axis : *window) {
    Size reach = (axis.output - 1) * axis.stride + axis.span();
    before.push_back(axis.padBegin);
    after.push_back(maxOf(reach - axis.padBegin - axis.input, 0));
  }
  return normOf(e, [&](const Expr &x) {
    auto attributes = e.inherited({"dilations", "kernel_shape", "strides"});
    return x.pad(before, after).apply("AveragePool", {}, attributes) * product(kernel);
  });
}

Expr negativeLogLikelihood(const Expr &logProbabilities, Expansion &e) {
  Expr target = e.input(1).cast(e.i64);
  StringRef reduction = e.choice("reduction", {"none", "sum", "mean"});
  if (!e.checkRank(logProbabilities, "the input", std::max<int64_t>(2, target.rank() + 1),
                   target.rank() + 1) ||
      !e.requireShape(target, "the target",
                      join({logProbabilities.size(0), logProbabilities.sizes(2)})) ||
      !e.requireShape(e.input(2), "the weights", logProbabilities.size(1)))
    return {};
  Expr ignored;
  if (std::optional<int64_t> index = e.optionalInt("ignore_index")) {
    ignored = equal(target, Size(*index));
    target = ignored.choose(0, target);
  }
  e.requireEach(target >= 0, "a target is negative");
  auto counted = [&](const Expr &x) { return ignored ? ignored.choose(0, x) : x; };
  Expr picked =
      logProbabilities.apply("GatherElements", {target.unsqueeze(1)}, e.intAttr("axis", 1));
  Expr weights =
      e.input(2) ? e.input(2).widened().gather(target, 0) : picked.like(1).expand(target.shape());
  Expr loss = counted(picked.reshape(target.shape()).apply("Neg") * weights);
  SmallVector<int64_t> all = axesFrom(0, target.rank());
  if (reduction != "none")
    loss = loss.reduce("ReduceSum", all, false);
  if (reduction == "mean")
    loss = loss / counted(weights).reduce("ReduceSum", all, false);
  return loss.cast(e.input(0).type());
}

Exprs softmaxCrossEntropy(Expansion &e) {
  Expr logProbabilities = logSoftmaxOf(e.input(0).widened(), 1);
  return {negativeLogLikelihood(logProbabilities, e), logProbabilities.cast(e.input(0).type())};
}

} // namespace

void defineReductions(DefinitionTable &table) {
  for (OpName name :
       std::to_array<OpName>({"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceSumSquare"}))
    table[name] = compoundReduction;
  table["GlobalAveragePool"] = globalPool;
  table["GlobalMaxPool"] = globalPool;
  table["GlobalLpPool"] = globalLpPool;
  table["Hardmax"] = hardmax;
  table["LogSoftmax"] = logSoftmax;
  table["LpPool"] = lpPool;
  table["NegativeLogLikelihoodLoss"] = [](Expansion &e) {
    return Exprs{negativeLogLikelihood(e.input(0).widened(), e)};
  };
  table["ReduceLogSumExp"] = reduceLogSumExp;
  table["SoftmaxCrossEntropyLoss"] = softmaxCrossEntropy;
  table["SoftmaxV11"] = flattenedSoftmax;
}

} // namespace stairwell::onnx
