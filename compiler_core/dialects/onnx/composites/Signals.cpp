#include "compiler_core/dialects/onnx/composites/Expansion.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace stairwell::onnx {
namespace {

using std::numbers::pi;

/// The transform of `length` points over the last two axes, [..., points, 1 or 2], as one product
/// with a matrix in f64. That takes length^2 steps, which suits the frames of audio models.
///
/// Part p (real 0, imaginary 1) of point j adds cos(angle + (p - q) * pi / 2) of itself to part q
/// of point k, where the angle is -2 * pi * j * k / length, or its opposite for the inverse.
Expr fourier(const Expr &signal, Size length, bool inverse, bool oneSided, Expansion &e) {
  Size half = floorDiv(length, 2) + 1, parts = signal.size(-1);
  bool givesReals = inverse && oneSided;
  e.require(either(isEqual(parts, 1), isEqual(parts, 2)), "the last axis must have size 1 or 2");
  e.require(isLess(0, length), "the length must be positive");
  // Missing points are zeros, which add nothing.
  Expr x = signal.slice(-2, 0, givesReals ? half : length).cast(e.f64);
  Size inputs = x.size(-2), outputs = oneSided && !inverse ? half : length,
       outputParts = givesReals ? 1 : 2;

  Expr j = e.iota(inputs).along(0, 4), k = e.iota(outputs).along(2, 4);
  Expr angle = (j * k).apply("Mod", {length}).cast(e.f64) / length * (inverse ? 2 * pi : -2 * pi);
  Expr turn = (e.iota(parts).along(1, 4) - e.iota(outputParts)).cast(e.f64) * (pi / 2);
  Expr matrix = (angle + turn).apply("Cos");
  // Each point but the first and the middle one stands for its mirror image too.
  if (givesReals)
    matrix = equal((j * 2).apply("Mod", {length}), 0).choose(matrix, matrix * 2);
  if (inverse)
    matrix = matrix / length;
  Shape outer = x.sizes(0, -2);
  Expr y = matMul(x.reshape({product(outer), inputs * parts}),
                  matrix.reshape({inputs * parts, outputs * outputParts}));
  return y.reshape(join({outer, outputs, outputParts})).cast(signal.type());
}

Exprs discreteFourierTransform(Expansion &e) {
  Expr x = e.input(0);
  std::optional<SmallVector<int64_t>> stated = e.shapes.integersOf(e.input(2));
  if (!stated)
    return {};
  int64_t axis = e.axisIn(stated->empty() ? -2 : stated->front(), x.rank());
  if (!e.check(axis < x.rank() - 1,
               "the last axis holds real and imaginary parts, and cannot be transformed"))
    return {};
  bool inverse = e.flag("inverse"), oneSided = e.flag("onesided");
  Size length = inverse && oneSided ? (x.size(axis) - 1) * 2 : x.size(axis);
  if (e.input(1))
    length = e.single(e.input(1));
  return {fourier(x.moveAxis(axis, -2), length, inverse, oneSided, e).moveAxis(-2, axis)};
}

Exprs shortTimeFourierTransform(Expansion &e) {
  Expr signal = e.input(0), window = e.input(2);
  if (!e.checkRank(signal, "the signal", 2, 3))
    return {};
  if (signal.rank() == 2)
    signal = signal.unsqueeze(2);
  Size step = e.single(e.input(1));
  Size stated = e.input(3) ? e.single(e.input(3)) : window ? window.size(0) : signal.size(1);
  Size length = window ? window.size(0) : stated;
  if (!e.requireShape(window, "the window", stated) ||
      !e.require(both(isLess(0, step), isLessEqual(length, signal.size(1))),
                 "the step must be positive, and a frame no longer than the signal"))
    return {};
  Expr starts = e.iota(floorDiv(signal.size(1) - length, step) + 1) * step;
  Expr frames = signal.gather(starts.unsqueeze(1) + e.iota(length), 1);
  return {fourier(window ? frames * window.unsqueeze(1) : frames, length, false, e.flag("onesided"),
                  e)};
}

/// a - b * cos(t) + c * cos(2 * t), over one period of t.
Exprs cosineWindow(Expansion &e, double a, double b, double c) {
  Size size = e.single(e.input(0));
  Expr t = e.iota(size).cast(e.f64) / (e.flag("periodic") ? size : size - 1) * (2 * pi);
  Expr y = a - t.apply("Cos") * b;
  return {(c == 0 ? y : y + (t * 2).apply("Cos") * c).cast(e.typeOr("output_datatype", e.f32))};
}

Exprs melWeightMatrix(Expansion &e) {
  Size bands = e.single(e.input(0)), length = e.single(e.input(1));
  auto number = [&](unsigned index) { return e.input(index).cast(e.f64).reshape({}); };
  // Mels are this logarithm times a constant, which cancels.
  auto mel = [&](const Expr &hertz) { return (hertz / 700 + 1).apply("Log"); };
  Expr lowest = mel(number(3)), step = (mel(number(4)) - lowest) / (bands + 2);
  auto edge = [&](int offset) {
    Expr hertz = (((e.iota(bands) + offset).cast(e.f64) * step + lowest).apply("Exp") - 1) * 700;
    return (hertz * (length + 1) / number(2)).apply("Floor");
  };
  Expr left = edge(0), centre = edge(1), right = edge(2);
  Expr bin = e.iota(floorDiv(length, 2) + 1).cast(e.f64).unsqueeze(1);
  Expr slope =
      (bin < centre).choose((bin - left) / (centre - left), (right - bin) / (right - centre));
  Expr weights = equal(bin, centre).choose(1, ((bin > left) & (bin < right)).choose(slope, 0));
  return {weights.cast(e.typeOr("output_datatype", e.f32))};
}

} // namespace

void defineSignals(DefinitionTable &table) {
  table["BlackmanWindow"] = [](Expansion &e) { return cosineWindow(e, 0.42, 0.5, 0.08); };
  table["DFT"] = discreteFourierTransform;
  table["HammingWindow"] = [](Expansion &e) { return cosineWindow(e, 25.0 / 46, 21.0 / 46, 0); };
  table["HannWindow"] = [](Expansion &e) { return cosineWindow(e, 0.5, 0.5, 0); };
  table["MelWeightMatrix"] = melWeightMatrix;
  table["STFT"] = shortTimeFourierTransform;
}

} // namespace stairwell::onnx
