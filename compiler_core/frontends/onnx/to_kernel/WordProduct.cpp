#include "compiler_core/frontends/onnx/to_kernel/WordProduct.h"

#include "compiler_core/frontends/onnx/to_kernel/CentredBytes.h"
#include "compiler_core/frontends/onnx/to_kernel/IntegerWeights.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/support/ir/Reasons.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

constexpr StringLiteral topic = "integers";

/// Pads the window's axes and the last word with `filling`, and views the result as words.
Value wordsOf(Value narrow, Value filling, int64_t perWord, ArrayRef<WindowAxis> window,
              GraphBuilder &graph) {
  Shape shape(graph.shapes.shapeOf(narrow)), pads(2 * shape.size());
  for (auto [position, axis] : llvm::enumerate(window)) {
    pads[1 + position] = axis.padBegin;
    pads[shape.size() + 1 + position] = axis.padEnd;
  }
  int64_t depth = shape.back().extent();
  pads.back() = llvm::divideCeilSigned(depth, perWord) * perWord - depth;
  if (llvm::any_of(pads, [](Size pad) { return pad != 0; }))
    narrow = graph.op("Pad", {narrow, graph.sizes(pads), filling});
  return graph.op("Words", narrow);
}

/// Moves signed bytes, and their zero point, to the range of unsigned ones.
CentredBytes asUnsigned(CentredBytes left, GraphBuilder &graph) {
  if (graph.shapes.elementTypeOf(left.bytes).isUnsignedInteger())
    return left;
  Type i32 = graph.builder.getI32Type();
  Value shift = graph.scalar(-INT8_MIN, i32);
  return {graph.cast(graph.op("Add", {graph.cast(left.bytes, i32), shift}),
                     graph.builder.getIntegerType(8, false)),
          left.zeroPoint ? graph.op("Add", {left.zeroPoint, shift}) : shift};
}

} // namespace

std::optional<WordProduct> WordProduct::match(Operation *op, ArrayRef<WindowAxis> window,
                                              int64_t groups, GraphBuilder &graph) {
  Shapes &shapes = graph.shapes;
  std::optional<CentredBytes> left = CentredBytes::match(op->getOperand(0), shapes);
  if (!left || shapes.shapeOf(left->bytes).size() < 2 ||
      shapes.shapeOf(op->getOperand(1)).size() != window.size() + 2)
    return std::nullopt;
  Reasons why(op->getLoc(), topic);
  std::optional<IntegerWeights> weights = IntegerWeights::match(op->getOperand(1));
  if (!weights || shapes.shapeOf(left->bytes).back() != weights->depth() * groups) {
    why.declined("it multiplies in 32 bits, since its weights or its depth are not constant");
    return std::nullopt;
  }
  const krnl::Target target = krnl::Target::of(op);
  auto serves = [&](StringRef name, int64_t perWord) {
    return kernel::Microkernel::named(name)->suits(target) &&
           (groups == 1 || weights->depth() % perWord == 0);
  };

  // With unsigned bytes a, a zero point z for each row, signed bytes b and an offset m for each
  // column, (a - z)(b + m) = a b + rowSums(a) m - z columnSums(b + m). Padding is z.
  ArrayRef<Size> zeros = left->zeroPoint ? shapes.shapeOf(left->zeroPoint) : ArrayRef<Size>();
  std::optional<SmallVector<int32_t>> offsets = weights->byteOffsets();
  bool fitsBytes = window.empty() ? offsets && (zeros.empty() || zeros.back() == 1)
                                  : weights->fitIn(8) && zeros.empty();
  WordProduct product(graph);
  bool hasWideSums = serves(kernel::byteWords, 4);
  if (fitsBytes &&
      (hasWideSums || (serves(kernel::modestByteWords, 4) && weights->haveModestPairs()))) {
    why.chose("it multiplies 4 bytes in each lane{0}, and corrects the sums for the zero points",
              hasWideSums ? "" : ", since no pair of its weights can saturate 16 bits");
    auto [bytes, zeroPoint] = asUnsigned(*left, graph);
    Value filling =
        zeroPoint && !window.empty() ? graph.cast(zeroPoint, shapes.elementTypeOf(bytes)) : nullptr;
    product.microkernel = hasWideSums ? kernel::byteWords : kernel::modestByteWords;
    product.leftWords = wordsOf(bytes, filling, 4, window, graph);
    product.rightWords = weights->words(4, *offsets, graph);
    if (!weights->fitIn(8)) {
      Value wide = graph.cast(bytes, graph.builder.getI32Type());
      Value rowSums = graph.op("ReduceSum", {wide, graph.integers(-1)});
      product.rowTerm =
          graph.op("Mul", {rowSums, weights->columnVector(*offsets, ".offsets", graph)});
    }
    if (zeroPoint)
      product.columnTerm = graph.op("Mul", {zeroPoint, weights->columnSums(graph)});
    return product;
  }

  if (!weights->fitIn(16) || !serves(kernel::halfWords, 2)) {
    why.declined("it multiplies in 32 bits, since no instruction takes its weights in pairs");
    return std::nullopt;
  }
  why.chose("it multiplies 2 integers of 16 bits in each lane, since {0}",
            target.hasByteDotProduct ? "its weights or groups do not fit in words of 4 bytes"
                                     : "the target's sums of bytes could saturate");
  product.microkernel = kernel::halfWords;
  product.leftWords =
      wordsOf(graph.cast(op->getOperand(0), graph.builder.getI16Type()), nullptr, 2, window, graph);
  product.rightWords = weights->words(2, {}, graph);
  return product;
}

Value WordProduct::withZeroPoints(Value sums) const {
  if (rowTerm)
    sums = graph.op("Add", {sums, rowTerm});
  return columnTerm ? graph.op("Sub", {sums, columnTerm}) : sums;
}

} // namespace stairwell::onnx
