// Resize is separable: one axis after another, each output position is mapped to a coordinate in
// the input, and becomes a weighted sum of the samples around it. Positions and weights are small
// tensors, which fold to constants when sizes are static.

#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/composites/Interpolation.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ir/Weights.h"

#include <cmath>

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// One axis is scaled by `numerator / denominator`. Given sizes, these are the two lengths in f64,
/// so that coordinates which should be whole or half are exactly that; given scales, f32.
struct AxisScaling {
  int64_t axis;
  Size input, output;
  Expr numerator, denominator;
  /// The part of the axis that tf_crop_and_resize reads, from 0 to 1.
  Expr cropBegin{}, cropEnd{};
};

class Resizer {
public:
  explicit Resizer(Expansion &e)
      : e(e), mode(e.choice("mode", {"nearest", "linear", "cubic"})),
        mapping(
            e.choice("coordinate_transformation_mode",
                     {"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                      "asymmetric", "tf_half_pixel_for_nn", "tf_crop_and_resize"})) {}

  Exprs build() {
    Expr x = e.input(0);
    axes = e.axesIn(x.rank());
    if (!e.check(isGiven(2) != isGiven(3), "it needs either scales or sizes") ||
        !e.check(!crops() || isGiven(1), "tf_crop_and_resize needs a roi"))
      return {};
    Size count = std::ssize(axes);
    if (!e.require(isEqual(e.input(isGiven(2) ? 2 : 3).count(), count),
                   "it needs one scale or size for each axis"))
      return {};
    if (isGiven(2))
      scaleByFactors();
    else
      scaleToSizes();
    if (e.failed())
      return {};

    bool rounds = mode != "nearest" && x.type().isInteger();
    Expr y = mode == "nearest" ? x : rounds ? x.cast(e.f32) : x.widened();
    // Inner axes first: the later steps, on more data, then move whole rows.
    for (const AxisScaling &scaling : llvm::reverse(scalings))
      y = resizeAxis(y, scaling);
    if (rounds)
      y = y.apply("Round");
    return {y.cast(x.type())};
  }

private:
  /// An empty tensor stands for an absent one.
  bool isGiven(unsigned index) { return e.input(index) && e.input(index).count() != 0; }
  bool crops() const { return mapping == "tf_crop_and_resize"; }

  void add(size_t index, Size output, const Expr &numerator, const Expr &denominator) {
    AxisScaling scaling{axes[index], e.input(0).size(axes[index]), output, numerator, denominator};
    if (crops()) {
      Expr roi = e.input(1).cast(e.f64).reshape({2, std::ssize(axes)}).at(1, index);
      scaling.cropBegin = roi.at(0, 0);
      scaling.cropEnd = roi.at(0, 1);
    }
    scalings.push_back(scaling);
  }

  std::optional<float> constantScale(size_t index) {
    ElementsAttr constant = constantOf(e.input(2));
    if (!constant || !constant.getElementType().isF32())
      return std::nullopt;
    ConstantBytes bytes(constant);
    return bytes ? std::optional(bytes.as<float>()[index]) : std::nullopt;
  }

  void scaleByFactors() {
    for (auto [index, axis] : llvm::enumerate(axes)) {
      Size input = e.input(0).size(axis);
      std::optional<float> known = constantScale(index);
      if (known == 1 && !crops())
        continue;
      if (known &&
          !e.check(*known > 0 && *known < 0x1p31F, "a scale is not positive, or too large"))
        return;
      Expr scale = known ? e.number(*known, e.f32) : e.input(2).cast(e.f32).at(0, index);
      if (!known)
        e.requireEach(scale > 0, "a scale is not positive");
      Size output;
      if (known && *known == std::floor(*known))
        output = input * static_cast<int64_t>(*known);
      else if (known && input.constant())
        output =
            static_cast<int64_t>(std::min(*known * static_cast<float>(*input.constant()), 0x1p62F));
      else
        output = e.single(scale * input);
      add(index, output, scale, scale.like(1));
    }
  }

  void scaleToSizes() {
    StringRef policy =
        e.choice("keep_aspect_ratio_policy", {"stretch", "not_larger", "not_smaller"});
    Shape targets = e.elements(e.input(3).reshape({std::ssize(axes)})).value_or(Shape());
    Shape inputs =
        llvm::map_to_vector<4>(axes, [&](int64_t axis) { return e.input(0).size(axis); });
    if (targets.empty())
      return;
    // The axis whose ratio all take.
    Size numerator = targets.front(), denominator = inputs.front();
    for (auto [target, input] : llvm::zip(targets, inputs)) {
      Size smaller = isLess(target * denominator, numerator * input);
      Size takes = policy == "not_larger" ? smaller : isNot(smaller);
      numerator = select(takes, target, numerator);
      denominator = select(takes, input, denominator);
    }
    auto real = [&](Size size) { return e.integer(size).cast(e.f64); };
    for (auto [index, target, input] : llvm::enumerate(targets, inputs)) {
      if (policy != "stretch") {
        e.require(both(isLessEqual(0, target), isLessEqual(target, INT32_MAX)),
                  "a size is negative, or too large");
        add(index, floorDiv(input * numerator * 2 + denominator, denominator * 2), real(numerator),
            real(denominator));
      } else if (target != input || crops()) {
        add(index, target, real(target), real(input));
      }
    }
  }

  /// Where in the input each position of the output lies.
  Expr coordinates(const AxisScaling &s) {
    Expr position = e.iota(s.output).cast(s.numerator.type());
    auto unscaled = [&](const Expr &x) { return x * s.denominator / s.numerator; };
    if (mapping == "asymmetric")
      return unscaled(position);
    if (mapping == "tf_half_pixel_for_nn")
      return unscaled(position + 0.5);
    // From the centre, so that the middle of the output lies exactly on that of the input.
    if (mapping == "half_pixel_symmetric")
      return unscaled(position - position.like(s.output - 1) / 2) + position.like(s.input - 1) / 2;
    if (mapping.contains("half_pixel")) {
      Expr centred = unscaled(position + 0.5) - 0.5;
      return mapping == "half_pixel" ? centred : (e.integer(s.output) > 1).choose(centred, 0);
    }
    Expr spreads = e.integer(s.output) > 1;
    Expr spread = position.cast(e.f64) * (s.input - 1) / (s.output - 1);
    if (!crops())
      return spreads.choose(spread, 0).cast(position.type());
    Expr cropped =
        spreads.choose(spread, spread.like(s.input - 1) / 2) * (s.cropEnd - s.cropBegin) +
        s.cropBegin * (s.input - 1);
    // The roi is no more precise than its type: 0.1 of 5 is to be a half.
    return cropped.cast(e.input(1).widened().type()).cast(position.type());
  }

  Expr nearest(const Expr &coordinate, const AxisScaling &s) {
    StringRef rule = e.choice("nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor",
                                               "ceil", "ceil_if_shrinking"});
    if (rule == "round_prefer_floor")
      return (coordinate - 0.5).apply("Ceil");
    if (rule == "round_prefer_ceil")
      return (coordinate + 0.5).apply("Floor");
    if (rule == "ceil_if_shrinking")
      return (s.numerator < s.denominator)
          .choose(coordinate.apply("Ceil"), coordinate.apply("Floor"));
    return coordinate.apply(rule == "ceil" ? OpName("Ceil") : OpName("Floor"));
  }

  Expr sampled(const Expr &x, const Expr &positions, const AxisScaling &s) {
    return x.gather(positions.cast(e.i64).apply("Clip", {0, s.input - 1}), s.axis);
  }

  Expr interpolated(const Expr &x, const Expr &coordinate, const AxisScaling &s) {
    int radius = mode == "linear" ? 1 : 2;
    bool antialiases = e.flag("antialias");
    // Against aliasing, the filter widens as much as the axis shrinks.
    Expr widening =
        antialiases ? (s.denominator / s.numerator).apply("Max", {1}) : coordinate.like(1);
    Size reach = antialiases ? e.single((widening * radius).apply("Ceil")) : radius;
    Expr positions = coordinate.apply("Floor").unsqueeze(1) +
                     (e.iota(reach * 2) - (reach - 1)).cast(coordinate.type());
    Expr distance = (positions - coordinate.unsqueeze(1)) / widening;
    Expr weights =
        mode == "linear" ? linearWeight(distance) : cubicWeight(distance, e.real("cubic_coeff_a"));
    if (e.flag("exclude_outside"))
      weights = ((positions >= 0) & (positions < s.input)).choose(weights, 0);
    if (antialiases || e.flag("exclude_outside"))
      weights = weights / weights.reduce("ReduceSum", {1});
    weights = weights.cast(x.type());
    if (antialiases)
      return (sampled(x, positions, s) * weights.along(s.axis, x.rank() + 1))
          .reduce("ReduceSum", s.axis + 1, false);

    Expr sum;
    for (int tap = 0; tap < 2 * radius; ++tap) {
      Expr term = sampled(x, positions.at(1, tap), s) * weights.at(1, tap).along(s.axis, x.rank());
      sum = sum ? sum + term : term;
    }
    return sum;
  }

  Expr resizeAxis(const Expr &x, const AxisScaling &s) {
    Expr coordinate = coordinates(s);
    Expr y =
        mode == "nearest" ? sampled(x, nearest(coordinate, s), s) : interpolated(x, coordinate, s);
    if (!crops())
      return y;
    Expr inside = (coordinate >= 0) & (coordinate <= s.input - 1);
    return inside.along(s.axis, x.rank()).choose(y, e.real("extrapolation_value"));
  }

  Expansion &e;
  StringRef mode, mapping;
  SmallVector<int64_t> axes;
  SmallVector<AxisScaling> scalings;
};

} // namespace

void defineResize(DefinitionTable &table) {
  table["Resize"] = [](Expansion &e) { return Resizer(e).build(); };
}

} // namespace stairwell::onnx
