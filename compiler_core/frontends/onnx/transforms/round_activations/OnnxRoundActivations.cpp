#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Pass/Pass.h"
#include "llvm/Support/Parallel.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXROUNDACTIVATIONS
#define GEN_PASS_DEF_ONNXROUNDACTIVATIONS
#include "compiler_core/frontends/onnx/transforms/round_activations/Pass.h.inc"

namespace {

constexpr StringLiteral topic = "integers";
constexpr int64_t codesInWord = 8, mostVectorsInPanel = 4;

/// From [columns, blocks, words] to the layout of NibbleMatMul.
ElementsAttr inPanels(ElementsAttr codes, int64_t width) {
  ArrayRef<int64_t> shape = codes.getShapedType().getShape();
  int64_t blocks = shape[1], words = shape[2];
  ConstantBytes source(codes);
  // Four codes, each to a byte of its own.
  auto spread = [](uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    return (bits | bits << 4) & 0x0F0F0F0F;
  };
  auto fill = [&](MutableArrayRef<char> bytes) {
    llvm::parallelFor(0, shape[0] / width, [&](size_t panel) {
      auto *to = reinterpret_cast<uint32_t *>(bytes.data()) + panel * blocks * words * width;
      const uint16_t *columns = source.as<uint16_t>().data() + panel * width * blocks * words * 2;
      for (int64_t block = 0; block < blocks; ++block)
        for (int64_t word = 0; word < words; ++word)
          for (int64_t column = 0; column < width; ++column) {
            const uint16_t *from = columns + (column * blocks + block) * words * 2 + word;
            *to++ = spread(from[0]) | spread(from[words]) << 4;
          }
    });
  };
  return makeConstant(codes.getShapedType().clone({shape[0] / width, blocks, words, width}),
                      (constantName(codes) + ".packed").str(), fill);
}

struct RoundRowsToBytes : GraphPattern<BlockMatMulOp> {
  using GraphPattern::GraphPattern;

  Value rewrite(BlockMatMulOp op, GraphBuilder &graph) const override {
    ElementsAttr codes = constantOf(op.getCodes());
    if (!op->hasAttr(mayRoundAttrName) || op.getBits() != 4 || op.getEncoding() == "signed" ||
        (op.getEncoding() == "centred") != isAbsent(op.getZeros()) || !codes || codes.empty() ||
        !ConstantBytes(codes))
      return nullptr;
    Reasons why(op.getLoc(), topic);
    const krnl::Target target = krnl::Target::of(op);
    ArrayRef<int64_t> sizes = codes.getShapedType().getShape();
    int64_t columns = sizes[0], blocks = sizes[1], lanes = target.vectorBytes / 4;
    if (!kernel::Microkernel::named(kernel::modestByteWords)->suits(target) ||
        columns % lanes != 0) {
      why.declined("its rows stay in f32, since the target cannot multiply bytes for its {0:N} "
                   "columns in whole vectors",
                   columns);
      return nullptr;
    }
    why.chose("its rows are rounded to bytes in blocks of {0}, as its accuracy_level allows",
              sizes[2] * codesInWord);

    Type f32 = graph.builder.getF32Type();
    Shape shape(shapes.shapeOf(op.getA()));
    shape.back() = blocks;
    shape.push_back(sizes[2] * codesInWord);
    Value rows = graph.reshape(op.getA(), shape), last = graph.integers(-1);
    Value scales = graph.op(
        "Div", {graph.op("ReduceMax", {graph.op("Abs", rows), last}), graph.scalar(INT8_MAX, f32)});
    scales = graph.op("Max", {scales, graph.scalar(std::numeric_limits<float>::min(), f32)});
    Value bytes =
        graph.cast(graph.op("Round", graph.op("Div", {rows, scales})), graph.builder.getI8Type());
    Value sums = graph.op("ReduceSum", {graph.cast(bytes, f32), last});

    int64_t width = std::gcd(columns, lanes * mostVectorsInPanel);
    auto byPanel = [&](Value parameter) -> Value {
      return isAbsent(parameter)
                 ? nullptr
                 : graph.transpose(graph.reshape(parameter, {columns / width, width, blocks}),
                                   {0, 2, 1});
    };
    return graph.op("NibbleMatMul",
                    {graph.op("Words", bytes), scales, sums, graph.constant(inPanels(codes, width)),
                     byPanel(op.getScales()), byPanel(op.getZeros())});
  }
};

struct OnnxRoundActivationsPass : impl::OnnxRoundActivationsBase<OnnxRoundActivationsPass> {
  void runOnOperation() override {
    auto rewrite = [](FunctionOpInterface function, Shapes &shapes) {
      return GraphRewrite(function, shapes).add<RoundRowsToBytes>().applyInOrder();
    };
    if (getOperation()
            .walk([](BlockMatMulOp) { return WalkResult::interrupt(); })
            .wasInterrupted() &&
        failed(forEachGraph(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
