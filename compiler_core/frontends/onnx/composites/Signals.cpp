#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace stairwell::onnx {
namespace {

using std::numbers::pi;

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
  if (window)
    frames = frames * window.unsqueeze(1);
  return {frames.apply("DFT", {}, e.intAttr("onesided", e.flag("onesided")))};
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
  table["HammingWindow"] = [](Expansion &e) { return cosineWindow(e, 25.0 / 46, 21.0 / 46, 0); };
  table["HannWindow"] = [](Expansion &e) { return cosineWindow(e, 0.5, 0.5, 0); };
  table["MelWeightMatrix"] = melWeightMatrix;
  table["STFT"] = shortTimeFourierTransform;
}

} // namespace stairwell::onnx
