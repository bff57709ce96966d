#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/ReductionOps.h"
#include "compiler_core/dialects/onnx/Rewriting.h"
#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/dialects/onnx/TunedOps.h"
#include "compiler_core/passes/onnx_pack_weights/ByteProducts.h"
#include "compiler_core/passes/onnx_pack_weights/CostModel.h"
#include "compiler_core/passes/onnx_pack_weights/GuardTable.h"
#include "compiler_core/passes/onnx_pack_weights/Panels.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXPACKWEIGHTS
#define GEN_PASS_DEF_ONNXPACKWEIGHTS
#include "compiler_core/passes/onnx_pack_weights/Pass.h.inc"

namespace {

Value multiplyPacked(Value a, Value b, bool holdsBytes, GraphBuilder &graph,
                     const krnl::Target &target) {
  Type wide = arithmeticType(graph.shapes.elementTypeOf(a));
  Shape left(graph.shapes.shapeOf(a));
  ArrayRef<Size> right = graph.shapes.shapeOf(b);
  if (left.size() == 1)
    left.insert(left.begin(), 1);

  Size rows = left.end()[-2];
  for (size_t back = 3; back <= left.size(); ++back)
    if (back > right.size() || right[right.size() - back] == 1)
      rows = rows * left[left.size() - back];
  RegisterTile tile = chooseTile({rows, right.back(), left.back(), elementBytes(wide)}, target);
  SmallVector<NamedAttribute> attributes{graph.intAttr("tile_rows", tile.rows)};
  if (holdsBytes)
    attributes.emplace_back("bytes", graph.builder.getUnitAttr());
  return graph.op("PackedMatMul",
                  {graph.cast(graph.reshape(a, left), wide),
                   packMatrices(graph, graph.cast(b, wide), tile.columns),
                   graph.sizes(right.back())},
                  attributes);
}

Value packMatMul(MatMulOp op, GraphBuilder &graph, const krnl::Target &target) {
  Type type = graph.shapes.elementTypeOf(op.getA());
  if (graph.shapes.shapeOf(op.getB()).size() < 2 || elementBytes(arithmeticType(type)) < 4)
    return nullptr;
  if (target.hasByteDotProduct)
    if (std::optional<ByteProduct> bytes = ByteProduct::match(op.getA(), op.getB(), graph))
      return bytes->withZeroPoints(
          multiplyPacked(bytes->leftWords, bytes->rightWords, /*holdsBytes=*/true, graph, target));
  Value sums = multiplyPacked(op.getA(), op.getB(), /*holdsBytes=*/false, graph, target);
  return graph.reshape(graph.cast(sums, type), graph.shapes.shapeOf(op.getOutput()));
}

/// Pads the image before any Transpose that made it, where its rows are still dense.
Value pad(Value image, ArrayRef<WindowAxis> window, GraphBuilder &graph) {
  if (llvm::all_of(window, [](auto &axis) { return axis.padBegin == 0 && axis.padEnd == 0; }))
    return image;
  size_t rank = window.size() + 2;
  auto transpose = image.getDefiningOp<TransposeOp>();
  SmallVector<int64_t> order =
      transpose ? permutationOf(transpose, rank) : llvm::to_vector(llvm::seq<int64_t>(rank));
  Shape pads(2 * rank);
  for (auto [axis, slide] : llvm::zip(llvm::drop_begin(order), window)) {
    pads[axis] = slide.padBegin;
    pads[rank + axis] = slide.padEnd;
  }
  Value padded = graph.op("Pad", {transpose ? transpose.getData() : image, graph.sizes(pads)});
  return graph.transpose(padded, order);
}

bool suitsWinograd(ChannelsLastConvOp op, ArrayRef<WindowAxis> window, Shapes &shapes) {
  auto isPlain = [](const WindowAxis &axis) {
    return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1 && axis.input != 0 &&
           constantsOf({axis.padBegin, axis.padEnd});
  };
  return window.size() == 2 && llvm::all_of(window, isPlain) && op.getGroup() == 1 &&
         shapes.elementTypeOf(op.getX()).isF32() && StridedConstant::of(op.getW());
}

/// Null where the weights do not suit its guard.
Value convolveByWinograd(ChannelsLastConvOp op, ArrayRef<WindowAxis> window, Winograd algorithm,
                         GraphBuilder &graph, const krnl::Target &target) {
  StridedConstant weights = *StridedConstant::of(op.getW());
  std::optional<GuardTable> table = GuardTable::of(weights, algorithm.tile);
  if (!table)
    return nullptr;
  SmallVector<NamedAttribute> attributes{
      graph.intAttr("tile", algorithm.tile),
      graph.intsAttr("pads", *constantsOf({window[0].padBegin, window[1].padBegin, window[0].padEnd,
                                           window[1].padEnd}))};
  if (algorithm.tile == 4)
    attributes.emplace_back("points",
                            graph.builder.getDenseF32ArrayAttr({algorithm.near, algorithm.far}));
  auto constant = [&](ArrayRef<float> values, ArrayRef<int64_t> shape, StringRef suffix) {
    return weights.derive(graph, shape, suffix, [&](MutableArrayRef<char> bytes) {
      std::memcpy(bytes.data(), values.data(), bytes.size());
    });
  };
  int64_t channels = weights.shape[2], filters = weights.shape[3];

  Value norms = graph.op("WinogradNorms", {op.getX(), constant(table->scales, channels, ".scales")},
                         ArrayRef(attributes).take_front(2));
  Value patches = graph.op("WinogradInput", op.getX(), attributes);
  ArrayRef<Size> shape = graph.shapes.shapeOf(patches);
  RegisterTile tile = chooseTile({product(shape.slice(1, 3)), filters, channels}, target);
  Value products = graph.op("PackedMatMul",
                            {patches, packWinogradFilters(graph, weights, algorithm, tile.columns),
                             graph.integers(filters)},
                            graph.intAttr("tile_rows", tile.rows));
  return graph.op("WinogradOutput",
                  {products, graph.sizes({window[0].output, window[1].output}), op.getX(),
                   packTaps(graph, weights), norms,
                   constant(table->rows, {std::ssize(table->rows) / filters, filters}, ".guard")},
                  attributes);
}

Value packConv(ChannelsLastConvOp op, bool allowsWinograd, GraphBuilder &graph,
               const krnl::Target &target) {
  SmallVector<int64_t> weights = extentsOf(graph.shapes.shapeOf(op.getW()));
  int64_t filters = weights.pop_back_val();
  int64_t channels = weights.pop_back_val();
  int64_t groups = op.getGroup();
  // A depthwise convolution sums nothing across channels, and stays a window.
  if ((channels == 1 && filters == groups) || channels == 0)
    return nullptr;
  SmallVector<WindowAxis> window = *channelsLastWindowOf(op, graph.shapes);
  ArrayRef<Size> result = graph.shapes.shapeOf(op.getOutput());
  if (allowsWinograd && suitsWinograd(op, window, graph.shapes))
    if (int64_t side = chooseWinogradTile(result, channels, target))
      if (Value image = convolveByWinograd(op, window, {side}, graph, target))
        return image;

  RegisterTile tile = chooseTile({product(result.drop_back()), filters / groups,
                                  llvm::product_of(weights) * channels,
                                  elementBytes(graph.shapes.elementTypeOf(op.getX()))},
                                 target);
  return graph.op(
      "PackedConv",
      {pad(op.getX(), window, graph), packFilters(graph, op.getW(), groups, tile.columns)},
      {graph.intAttr("filters", filters), graph.intAttr("tile_rows", tile.rows),
       graph.intsAttr("kernel_shape", weights),
       graph.intsAttr("dilations", integersAttribute(op, "dilations", window.size(), 1)),
       graph.intsAttr("strides", integersAttribute(op, "strides", window.size(), 1))});
}

struct OnnxPackWeightsPass : impl::OnnxPackWeightsBase<OnnxPackWeightsPass> {
  using Base::Base;

  void runOnOperation() override {
    krnl::Target target = krnl::Target::of(getOperation());
    auto rewrite = [&](Operation *op, GraphBuilder &graph) -> Value {
      if (auto product = dyn_cast<MatMulOp>(op))
        return packMatMul(product, graph, target);
      if (auto convolution = dyn_cast<ChannelsLastConvOp>(op))
        return packConv(convolution, winograd, graph, target);
      return nullptr;
    };
    if (failed(rewriteInOrder(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
