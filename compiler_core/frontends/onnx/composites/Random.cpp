// Random numbers are a hash, SplitMix64's, of the seed, the element's position and the iteration of
// each loop around the op. That needs no state, so a compiled model may run on many threads. An op
// with no seed takes one from its name and from the run.

#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/ControlOps.h"

#include "llvm/Support/xxhash.h"

#include <bit>
#include <cmath>
#include <numbers>

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// On a random op: how many before it have the same name, if any do.
constexpr StringLiteral namesakesAttrName = "onnx.namesakes";

Expr word(uint64_t value, Expansion &e) {
  auto type = RankedTensorType::get({}, e.builder.getIntegerType(64, false));
  return e.wrap(e.constant(DenseElementsAttr::get(type, APInt(64, value))));
}

Expr shiftedRight(const Expr &x, int bits, Expansion &e) {
  return x.apply("BitShift", {bits}, e.stringAttr("direction", "RIGHT"));
}

Expr mixed(const Expr &state, const Expr &counter, Expansion &e) {
  auto folded = [&](const Expr &x, int bits) {
    return x.apply("BitwiseXor", {shiftedRight(x, bits, e)});
  };
  Expr x = state + (counter.cast(state.type()) + 1) * word(0x9e3779b97f4a7c15, e);
  x = folded(x, 30) * word(0xbf58476d1ce4e5b9, e);
  return folded(folded(x, 27) * word(0x94d049bb133111eb, e), 31);
}

Expr seedOf(Expansion &e) {
  if (std::optional<double> seed = e.optionalReal("seed"))
    return word(std::bit_cast<uint64_t>(*seed), e);
  if (std::optional<int64_t> seed = e.optionalInt("seed"))
    return word(*seed, e);
  std::string name = describeNode(e.composite);
  if (e.flag(namesakesAttrName))
    name += "#" + std::to_string(e.intOf(namesakesAttrName));
  return e.wrap(e.op("RunSeed", {})).apply("BitwiseXor", {word(llvm::xxh3_64bits(name), e)});
}

/// From 0 up to 1, as f64s that `type` holds exactly, so that none rounds to 1. Each `stream` is
/// independent of the others.
Expr uniform(ArrayRef<Size> shape, Type type, int stream, Expansion &e) {
  Expr state = mixed(seedOf(e), word(stream, e), e);
  for (auto loop = e.composite->getParentOfType<LoopOp>(); loop;
       loop = loop->getParentOfType<LoopOp>())
    state = mixed(state, e.wrap(loop.getBody().getArgument(0)), e);
  auto floats = dyn_cast<FloatType>(type);
  int bits = floats ? static_cast<int>(floats.getFPMantissaWidth()) : 53;
  Expr drawn = shiftedRight(mixed(state, e.iota(product(shape)), e), 64 - bits, e);
  return (drawn.cast(e.f64) * std::exp2(-bits)).reshape(shape);
}

Exprs randomTensor(Expansion &e) {
  Expr like = e.input(0);
  SmallVector<int64_t> stated = integersAttribute(e.composite, "shape");
  Shape shape = like ? Shape(like.shape()) : Shape(stated.begin(), stated.end());
  Type type = e.typeOr("dtype", like ? like.type() : e.f32);
  if (!e.check(llvm::all_of(stated, [](int64_t size) { return size >= 0; }),
               "its shape has a negative size"))
    return {};
  if (e.opType().str().contains("Uniform"))
    return {
        (uniform(shape, type, 0, e) * (e.real("high") - e.real("low")) + e.real("low")).cast(type)};
  // Box and Muller's transform.
  Expr radius = ((1 - uniform(shape, e.f64, 0, e)).apply("Log") * -2).apply("Sqrt");
  Expr angle = uniform(shape, e.f64, 1, e) * (2 * std::numbers::pi);
  return {(radius * angle.apply("Cos") * e.real("scale") + e.real("mean")).cast(type)};
}

Exprs bernoulli(Expansion &e) {
  Expr p = e.input(0);
  return {(uniform(p.shape(), e.f64, 0, e) < p.cast(e.f64)).cast(e.typeOr("dtype", p.type()))};
}

Exprs multinomial(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(x, "the input", 2, 2) ||
      !e.check(e.intOf("sample_size") > 0, "sample_size must be positive"))
    return {};
  Expr bounds = x.cast(e.f64).apply("Softmax").apply("CumSum", {e.integer(1)}).unsqueeze(1);
  Expr drawn =
      uniform({x.size(0), e.intOf("sample_size"), 1}, e.f64, 0, e) * bounds.at(2, -1).unsqueeze(2);
  Expr classes = (bounds <= drawn).cast(e.i64).reduce("ReduceSum", {2}, false);
  return {classes.cast(e.typeOr("dtype", e.builder.getI32Type()))};
}

Exprs dropout(Expansion &e) {
  Expr x = e.input(0), training = e.input(2);
  std::optional<ArrayRef<Size>> known = e.shapes.contentsOf(training);
  if (!training || (known && !llvm::is_contained(*known, Size(1)) && constantsOf(*known)))
    return {x, e.wantsResult(1) ? e.number(1, e.builder.getI1Type()).expand(x.shape()) : Expr()};
  Expr ratio = e.input(1) ? e.input(1).cast(e.f64).reshape({}) : e.number(0.5, e.f64);
  ratio = training.reshape({}).choose(ratio, 0);
  e.requireEach((ratio >= 0) & (ratio < 1), "the ratio must be at least 0, and below 1");
  Expr kept = uniform(x.shape(), e.f64, 0, e) >= ratio;
  return {kept.choose(x / (1 - ratio).cast(x.type()), 0), kept};
}

} // namespace

void defineRandom(DefinitionTable &table) {
  for (OpName name : std::to_array<OpName>(
           {"RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}))
    table[name] = randomTensor;
  table["Bernoulli"] = bernoulli;
  table["Dropout"] = dropout;
  table["Multinomial"] = multinomial;
}

void tellRandomOpsApart(Operation *function) {
  DefinitionTable random;
  defineRandom(random);
  llvm::StringMap<int64_t> counts;
  function->walk([&](Operation *op) {
    if (isComposite(op) && random.contains(OpName::of(op)))
      if (int64_t before = counts[describeNode(op)]++)
        op->setAttr(namesakesAttrName, Builder(op).getI64IntegerAttr(before));
  });
}

} // namespace stairwell::onnx
