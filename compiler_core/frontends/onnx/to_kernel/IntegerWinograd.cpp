// Winograd's algorithm with tiles of 2x2 is exact in integers if the filters are doubled along each
// axis, and the results divided by 4. It takes 16 products for 36, all of numbers within 16 bits.
//
// Along one axis, for samples d and taps g, the points are ordered so that their indices are
// affine:
//
//   point   samples    filter
//   0       d0 - d2    2 g0
//   1       d1 - d2    g1 - g0 - g2
//   2       d1 + d2    g0 + g1 + g2
//   3       d1 - d3    -2 g2
//
// With m the products, twice the outputs are m0 + m2 + m1 and m3 + m2 - m1.

#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/to_kernel/CentredBytes.h"
#include "compiler_core/frontends/onnx/to_kernel/IntegerWeights.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/support/ir/Reasons.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

using kernel::Indices;

/// With fewer, or on smaller images, the transforms cost what the products save.
constexpr int64_t fewestChannels = 48, shortestSide = 6;
/// Four times a sum over so many channels of centred bytes and weights of 9 bits fits in an i32.
constexpr int64_t mostChannels = INT32_MAX / (4 * 9 * UINT8_MAX * 256);

std::array<int32_t, 4> transformTaps(int32_t g0, int32_t g1, int32_t g2) {
  return {2 * g0, g1 - g0 - g2, g0 + g1 + g2, -2 * g2};
}

/// 1 where `index` is `value`, and elsewhere -1.
Value signAt(AffineExpr index, int64_t value, Type type, KernelDraft &draft) {
  Value isThere = draft.inside({{index - value}, {draft.getIndexAttr(1)}});
  Value plus = arith::ConstantIntOp::create(draft, type, 1);
  return arith::SelectOp::create(draft, isThere, plus,
                                 arith::ConstantIntOp::create(draft, type, -1));
}

Value plusSigned(Value a, Value sign, Value b, KernelDraft &draft) {
  return arith::AddIOp::create(draft, a, arith::MulIOp::create(draft, b, sign));
}

/// [4, 4, batch, tile rows, tile columns, channels].
Value transformImage(Value padded, ArrayRef<Size> tiles, KernelDraft &draft) {
  Type half = draft.getI16Type();
  Indices tile = draft.axesFor(tiles), point = draft.axesFor({4, 4});
  AffineExpr channel = draft.axesFor(draft.shapes.shapeOf(padded).back()).front();
  auto combine = [&](unsigned axis, function_ref<Value(AffineExpr)> sample) {
    Value first = sample(tile[1 + axis] * 2 + (point[axis] + 2).floorDiv(3));
    Value second = sample(tile[1 + axis] * 2 + point[axis].floorDiv(3) + 2);
    return plusSigned(first, signAt(point[axis], 2, half, draft), second, draft);
  };
  Value value = combine(0, [&](AffineExpr row) {
    return combine(
        1, [&](AffineExpr column) { return draft.load(padded, {tile[0], row, column, channel}); });
  });
  return draft.give(value, {point[0], point[1], tile[0], tile[1], tile[2], channel}, half,
                    "WinogradInput");
}

Value multiplyPoints(Value image, Value filters, KernelDraft &draft) {
  ArrayRef<Size> shape = draft.shapes.shapeOf(image);
  ProductIndices at{.result = draft.axesFor(shape.drop_back())};
  at.left = at.result;
  at.result.push_back(at.column =
                          draft.addDim(draft.extentOf(draft.shapes.shapeOf(filters).back())));
  at.left.push_back(at.depth.emplace_back(draft.addDim(draft.extentOf(shape.back()))));
  Value weight = draft.load(filters, {at.left[0], at.left[1], at.depth.front(), at.column});
  return draft.give(at.multiply(draft, image, weight, kernel::halfWords), at.result);
}

Value transformProducts(Value products, KernelDraft &draft) {
  Type type = draft.getI32Type();
  Indices at = draft.axesFor(draft.shapes.shapeOf(draft.op->getResult(0)));
  auto combine = [&](AffineExpr position, function_ref<Value(AffineExpr)> product) {
    Value outer = product(position % 2 * 3);
    Value sum = arith::AddIOp::create(draft, outer, product(draft.of(2)));
    Value sign = signAt(position % 2, 0, type, draft);
    return plusSigned(sum, sign, product(draft.of(1)), draft);
  };
  Value fourfold = combine(at[1], [&](AffineExpr down) {
    return combine(at[2], [&](AffineExpr across) {
      return draft.load(products,
                        {down, across, at[0], at[1].floorDiv(2), at[2].floorDiv(2), at[3]});
    });
  });
  return draft.give(
      arith::ShRSIOp::create(draft, fourfold, arith::ConstantIntOp::create(draft, type, 2)), at,
      type, "WinogradOutput");
}

struct IntegerWinogradToKernels : KernelPattern<ChannelsLastConvOp> {
  using KernelPattern::KernelPattern;

  bool takes(ChannelsLastConvOp op) const override {
    if (op.getGroup() != 1 || shapes.shapeOf(op.getX()).size() != 4 ||
        !CentredBytes::match(op.getX(), shapes))
      return false;
    const krnl::Target target = krnl::Target::of(op);
    return target.hasHalfDotProduct && !target.hasByteDotProduct &&
           llvm::all_of(*channelsLastWindowOf(op, shapes), [](const WindowAxis &axis) {
             return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1 &&
                    axis.output.constant().value_or(shortestSide) >= shortestSide;
           });
  }

  Value draw(ChannelsLastConvOp op, KernelDraft &draft) const override {
    std::optional<IntegerWeights> weights = IntegerWeights::match(op.getW());
    Shape image(shapes.shapeOf(op.getX()));
    if (!weights || !weights->fitIn(9) || image.back() != weights->depth() ||
        weights->depth() % 2 != 0 || weights->depth() > mostChannels ||
        std::min(weights->depth(), weights->columns()) < fewestChannels)
      return nullptr;
    Reasons(op.getLoc(), "integers")
        .chose(
            "Winograd's algorithm takes 16 products of 16 bits for 36, and is exact in integers");

    Shape tiles{image.front()}, pads(8);
    for (auto [position, axis] : llvm::enumerate(*channelsLastWindowOf(op, shapes))) {
      tiles.push_back(ceilDiv(axis.output, 2));
      pads[1 + position] = axis.padBegin;
      pads[5 + position] = tiles.back() * 2 + 2 - axis.input - axis.padBegin;
    }
    GraphBuilder &graph = draft.graph;
    Value padded = graph.op("Pad", {graph.cast(op.getX(), draft.getI16Type()), graph.sizes(pads)});
    KernelDraft input = draft.another(), product = draft.another();
    Value words = graph.op("Words", transformImage(padded, tiles, input));
    return transformProducts(
        multiplyPoints(words, weights->transformedWords(transformTaps, graph), product), draft);
  }
};

} // namespace

void addIntegerWinogradPattern(GraphRewrite &rewrite, KernelMaking &making) {
  rewrite.add<IntegerWinogradToKernels>(making);
}

} // namespace stairwell::onnx
