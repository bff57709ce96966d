#include "compiler_core/frontends/onnx/composites/Expansion.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

Exprs split(Expansion &e) {
  Expr x = e.input(0);
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  int64_t count = e.composite->getNumResults();
  std::optional<Shape> lengths = e.elements(e.input(1));
  if (!lengths || count == 0)
    return {};
  if (lengths->empty()) {
    Size length = ceilDiv(x.size(axis), count);
    lengths->assign(count - 1, length);
    lengths->push_back(x.size(axis) - length * (count - 1));
  }
  Size total = 0, fits = 1;
  for (Size length : *lengths) {
    total = total + length;
    fits = both(fits, both(isLessEqual(0, length), isLessEqual(length, x.size(axis))));
  }
  if (!e.check(e.optionalInt("num_outputs").value_or(count) == count,
               "num_outputs is not the number of its outputs") ||
      !e.check(std::ssize(*lengths) == count, "it needs one length for each output") ||
      !e.require(both(fits, isEqual(total, x.size(axis))), "the parts do not add up to the axis"))
    return {};
  Exprs parts;
  Size begin = 0;
  for (Size length : *lengths) {
    parts.push_back(x.slice(axis, begin, begin + length));
    begin = begin + length;
  }
  return parts;
}

Exprs tile(Expansion &e) {
  Expr x = e.input(0);
  std::optional<Shape> repeats = e.elements(e.input(1));
  if (!repeats || !e.check(std::ssize(*repeats) == x.rank(), "it needs one repeat for each axis"))
    return {};
  Shape spaced, repeated, result;
  for (auto [size, repeat] : llvm::zip(x.shape(), *repeats)) {
    if (repeat != 1) {
      spaced.push_back(1);
      repeated.push_back(repeat);
    }
    spaced.push_back(size);
    repeated.push_back(size);
    result.push_back(size * repeat);
  }
  return {x.reshape(spaced).expand(repeated).reshape(result)};
}

Exprs depthToSpace(Expansion &e) {
  Expr x = e.input(0);
  Size block = e.intOf("blocksize"), n = x.size(0), height = x.size(2), width = x.size(3);
  bool depthLast = e.choice("mode", {"DCR", "CRD"}) == "DCR";
  Size channels = e.divide(x.size(1), block * block, "the blocks do not divide the channels");
  if (!e.checkRank(x, "the input", 4, 4))
    return {};
  Expr y =
      depthLast
          ? x.reshape({n, block, block, channels, height, width}).transpose({0, 3, 4, 1, 5, 2})
          : x.reshape({n, channels, block, block, height, width}).transpose({0, 1, 4, 2, 5, 3});
  return {y.reshape({n, channels, height * block, width * block})};
}

Exprs spaceToDepth(Expansion &e) {
  Expr x = e.input(0);
  Size block = e.intOf("blocksize"), n = x.size(0), channels = x.size(1);
  Size height = e.divide(x.size(2), block, "blocksize does not divide the height");
  Size width = e.divide(x.size(3), block, "blocksize does not divide the width");
  if (!e.checkRank(x, "the input", 4, 4))
    return {};
  return {x.reshape({n, channels, height, block, width, block})
              .transpose({0, 3, 5, 1, 2, 4})
              .reshape({n, channels * block * block, height, width})};
}

Exprs centerCropPad(Expansion &e) {
  Expr x = e.input(0);
  SmallVector<int64_t> axes = e.axesIn(x.rank());
  std::optional<Shape> target = e.elements(e.input(1));
  if (!target || !e.check(target->size() == axes.size(), "it needs one size for each axis"))
    return {};
  Shape before(x.rank(), 0), after(x.rank(), 0);
  for (auto [axis, size] : llvm::zip(axes, *target)) {
    Size growth = size - x.size(axis);
    before[axis] = select(isLessEqual(0, growth), floorDiv(growth, 2), ceilDiv(growth, 2));
    after[axis] = growth - before[axis];
  }
  return {x.pad(before, after)};
}

} // namespace

void defineRearrangements(DefinitionTable &table) {
  table["CastLike"] = [](Expansion &e) {
    return Exprs{e.input(0).rounded(e.input(1).type(), e.inherited({"saturate"}))};
  };
  table["CenterCropPad"] = centerCropPad;
  table["DepthToSpace"] = depthToSpace;
  table["Size"] = [](Expansion &e) { return Exprs{e.integer(e.input(0).count())}; };
  table["SpaceToDepth"] = spaceToDepth;
  table["Split"] = split;
  table["Tile"] = tile;
}

} // namespace stairwell::onnx
