#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/composites/Interpolation.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// Interpolates images [count, channels, ...] at any points. The images are kept as one table with
/// a row of channels for each pixel, so that each corner around the points is one Gather.
class Sampler {
public:
  Sampler(const Expr &images, StringRef mode, StringRef padding, bool alignsCorners, Expansion &e)
      : e(e), mode(mode), padding(padding), alignsCorners(alignsCorners), sizes(images.sizes(2)),
        pixels(images.widened().moveAxis(1, -1).reshape(
            {images.size(0) * product(sizes), images.size(1)})) {}

  /// The weighted corners, combined by `op`, with channels as the last axis. The numbers of the
  /// images and the coordinates for each axis, in pixels, broadcast with each other.
  Expr at(const Expr &image, ArrayRef<Expr> coordinates, OpName op = "Sum") {
    SmallVector<Tap> corners{{image, pixels.like(1)}};
    for (auto [coordinate, size] : llvm::zip(coordinates, sizes)) {
      SmallVector<Tap> finer;
      for (const Tap &tap : tapsAround(coordinate.cast(pixels.type()), size))
        for (const Tap &corner : corners)
          finer.push_back({corner.index * size + tap.index, corner.weight * tap.weight,
                           corner.inside ? corner.inside & tap.inside : tap.inside});
      corners = finer;
    }
    Expr result;
    for (const Tap &corner : corners) {
      Expr term = pixels.gather(corner.index, 0) * corner.weight.unsqueeze(-1);
      // A weight of 0 would not hide an infinite pixel.
      if (corner.inside)
        term = corner.inside.unsqueeze(-1).choose(term, 0);
      result = result ? result.apply(op, {term}) : term;
    }
    return result;
  }

private:
  struct Tap {
    Expr index, weight;
    /// Absent unless the image is padded with zeros.
    Expr inside{};
  };

  Expr reflected(const Expr &index, Size size) {
    Size period = alignsCorners ? maxOf(size * 2 - 2, 1) : size * 2;
    Expr within = index.apply("Mod", {period});
    return (within < size)
        .choose(within, within.like(alignsCorners ? period : period - 1) - within);
  }

  SmallVector<Tap> tapsAround(Expr coordinate, Size size) {
    // Further out nothing changes, but floats grow too coarse to tell the taps apart.
    if (padding == "border")
      coordinate = coordinate.apply("Clip", {-2, size + 1});
    int count = mode == "nearest" ? 1 : mode == "linear" ? 2 : 4;
    Expr first = coordinate.apply(count == 1 ? OpName("Round") : OpName("Floor"));
    SmallVector<Tap> taps;
    for (int tap = 0; tap < count; ++tap) {
      Expr position = first + (tap - count / 4), index = position.cast(e.i64);
      Expr weight = count == 1   ? coordinate.like(1)
                    : count == 2 ? linearWeight(position - coordinate)
                                 : cubicWeight(position - coordinate, -0.75);
      taps.push_back(
          {padding == "reflection" ? reflected(index, size) : index.apply("Clip", {0, size - 1}),
           weight, padding == "zeros" ? (position >= 0) & (position < size) : Expr()});
    }
    return taps;
  }

  Expansion &e;
  StringRef mode, padding;
  bool alignsCorners;
  Shape sizes;
  Expr pixels;
};

/// The number of corners doubles with each spatial axis.
constexpr int64_t highestImageRank = 6;

Exprs gridSample(Expansion &e) {
  Expr x = e.input(0), grid = e.input(1).widened();
  StringRef mode = e.choice("mode", {"nearest", "linear", "cubic"});
  StringRef padding = e.choice("padding_mode", {"zeros", "border", "reflection"});
  int64_t axes = x.rank() - 2;
  if (!e.checkRank(x, "X", 3, highestImageRank) ||
      !e.checkRank(grid, "the grid", x.rank(), x.rank()) ||
      !e.require(both(isEqual(grid.size(-1), axes), isEqual(grid.size(0), x.size(0))),
                 "the grid does not fit X"))
    return {};
  bool alignsCorners = e.flag("align_corners");
  Exprs coordinates;
  for (int64_t axis = 0; axis < axes; ++axis) {
    // A point lists the innermost axis first, and each runs from -1 to 1.
    Expr shifted = grid.at(-1, axes - 1 - axis) + 1;
    Size size = x.size(2 + axis);
    coordinates.push_back(alignsCorners ? shifted / 2 * (size - 1) : (shifted * size - 1) / 2);
  }
  Expr y = Sampler(x, mode, padding, alignsCorners, e)
               .at(e.iota(grid.size(0)).along(0, axes + 1), coordinates);
  return {y.moveAxis(-1, 1).cast(x.type())};
}

Exprs affineGrid(Expansion &e) {
  Expr theta = e.input(0);
  std::optional<Shape> shape = e.elements(e.input(1));
  if (!shape || !e.check(shape->size() == 4 || shape->size() == 5, "size must have 4 or 5 values"))
    return {};
  int64_t axes = std::ssize(*shape) - 2;
  if (!e.requireShape(theta, "theta", {shape->front(), axes, axes + 1}))
    return {};
  // [batch, 1, ..., axes, axes + 1]
  Expr maps =
      theta.cast(e.f64).reshape(join({theta.size(0), Shape(axes, 1), Size(axes), Size(axes + 1)}));
  Expr grid = maps.at(-1, axes);
  for (int64_t axis = 0; axis < axes; ++axis) {
    Size size = (*shape)[2 + axis];
    Expr twice = e.iota(size).cast(e.f64) * 2;
    Expr position = (e.flag("align_corners") ? twice / maxOf(size - 1, 1) : (twice + 1) / size) - 1;
    grid = grid + maps.at(-1, axes - 1 - axis) * position.along(1 + axis, axes + 2);
  }
  return {grid.cast(theta.type())};
}

/// A loop over the regions, since each may have its own number of samples in a bin.
Exprs roiAlign(Expansion &e) {
  Expr x = e.input(0);
  bool averages = e.choice("mode", {"avg", "max"}) == "avg";
  bool centres = e.choice("coordinate_transformation_mode", {"half_pixel", "output_half_pixel"}) ==
                 "half_pixel";
  Shape bins{e.intOf("output_height"), e.intOf("output_width")};
  if (!e.checkRank(x, "X", 4, 4) || !e.requireShape(e.input(1), "rois", {e.input(1).size(0), 4}) ||
      !e.requireShape(e.input(2), "batch_indices", e.input(1).size(0)) ||
      !e.check(isLess(0, minOf(bins[0], bins[1])) == 1 && e.intOf("sampling_ratio") >= 0,
               "the output's sizes must be positive, and sampling_ratio not negative"))
    return {};
  e.requireEach((e.input(2) >= 0) & (e.input(2) < x.size(0)), "a batch index is out of range");
  Sampler sampler(x, "linear", "border", false, e);
  Expr regions = e.input(1).widened() * e.real("spatial_scale") - (centres ? 0.5 : 0);
  return e.loop(regions.size(0), {}, [&](Expr index, Exprs) {
    Expr region = regions.gather(index, 0), counts = e.number(1, e.builder.getI1Type());
    Exprs coordinates;
    for (int64_t axis : {0, 1}) {
      Expr begin = region.at(0, 1 - axis), length = region.at(0, 3 - axis) - begin;
      Expr bin = (centres ? length : length.apply("Max", {1})) / bins[axis];
      Size wanted = e.intOf("sampling_ratio") > 0 ? Size(e.intOf("sampling_ratio"))
                                                  : e.single(bin.apply("Ceil"));
      Size samples = maxOf(wanted, 1);
      // [bins of y, samples of y, bins of x, samples of x]
      Expr binStart = e.iota(bins[axis]).cast(bin.type()).along(2 * axis, 4) * bin + begin;
      Expr within = (e.iota(samples).cast(bin.type()).along(2 * axis + 1, 4) + 0.5) * bin / samples;
      Expr point = coordinates.emplace_back(binStart + within);
      counts = counts & (point >= -1) & (point <= x.size(2 + axis)) & (e.integer(wanted) > 0);
    }
    Expr values = sampler.at(e.input(2).gather(index, 0), coordinates,
                             averages ? OpName("Sum") : OpName("Max"));
    Expr pooled = counts.unsqueeze(-1).choose(values, 0).reduce(
        averages ? OpName("ReduceMean") : OpName("ReduceMax"), {1, 3}, false);
    return Exprs{pooled.moveAxis(-1, 0).cast(x.type())};
  });
}

/// Samples every tap of every window, and multiplies by the weights as a matrix.
Exprs deformConv(Expansion &e) {
  Expr x = e.input(0), w = e.input(1);
  if (!e.checkRank(x, "X", 3, highestImageRank) || !e.checkRank(w, "W", x.rank(), x.rank()))
    return {};
  auto window = resolveWindow(e.composite, x.sizes(2), w.sizes(2));
  if (failed(window))
    return e.giveUp();
  Shape outputs =
      llvm::map_to_vector<4>(*window, [](const WindowAxis &axis) { return axis.output; });
  Size groups = e.intOf("group"), offsetGroups = e.intOf("offset_group"),
       images = x.size(0) * offsetGroups;
  Size channels = e.divide(x.size(1), offsetGroups, "offset_group does not divide the channels");
  Size filters = e.divide(w.size(0), groups, "the groups do not divide the filters");
  Size taps = product(w.sizes(2)), points = product(outputs);

  auto forEachTap = [&](Size count) {
    return join({x.size(0), offsetGroups * taps * count, outputs});
  };
  if (!e.requireShape(e.input(2), "offset", forEachTap(x.rank() - 2)) ||
      !e.requireShape(e.input(3), "B", w.size(0)) ||
      !e.requireShape(e.input(4), "mask", forEachTap(1)))
    return {};
  Expr offsets = e.input(2).widened().reshape({images, taps, x.rank() - 2, points});
  Exprs coordinates;
  for (auto [index, axis] : llvm::enumerate(*window)) {
    Expr tap = (e.iota(taps) / product(w.sizes(3 + index))).apply("Mod", {axis.kernel});
    Expr point = (e.iota(points) / product(ArrayRef(outputs).drop_front(index + 1)))
                     .apply("Mod", {axis.output});
    Expr plain = (tap * axis.dilation).unsqueeze(1) + point * axis.stride - axis.padBegin;
    coordinates.push_back(plain.cast(offsets.type()) + offsets.at(2, index));
  }
  Sampler sampler(x.reshape(join({images, channels, x.sizes(2)})), "linear", "zeros", false, e);
  Expr columns = sampler.at(e.iota(images).along(0, 3), coordinates).moveAxis(3, 1);
  if (Expr mask = e.input(4))
    columns = columns * mask.widened().reshape({images, 1, taps, points});
  Size depth = w.size(1) * taps;
  Expr y = matMul(w.widened().reshape({groups, filters, depth}),
                  columns.reshape({x.size(0), groups, depth, points}))
               .reshape(join({x.size(0), w.size(0), outputs}));
  return {(e.input(3) ? y + e.input(3).widened().along(1, x.rank()) : y).cast(x.type())};
}

} // namespace

void definePointSampling(DefinitionTable &table) {
  table["AffineGrid"] = affineGrid;
  table["DeformConv"] = deformConv;
  table["GridSample"] = gridSample;
  table["RoiAlign"] = roiAlign;
}

} // namespace stairwell::onnx
