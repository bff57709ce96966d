// The left operand is a - z, with unsigned bytes a and a zero point z for each row. The right one
// is b + m, with signed bytes b and an offset m for each column. Then, exactly,
//
//   (a - z)(b + m) = a b + rowSums(a) m - z columnSums(b + m).
//
// A word holds the depths k, k + q, k + 2q and k + 3q, where q is a quarter of the depth. Any
// grouping gives the same sum, and this one is made of four contiguous slices.

#include "compiler_core/frontends/onnx/to_kernel/ByteProducts.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

constexpr int64_t bytesInWord = 4;
/// Moves a signed byte to the range of an unsigned one.
constexpr int32_t signShift = 128;

/// Null unless `value` is made by the ONNX op `name`.
Value operandOf(Value value, OpName name, unsigned position) {
  Operation *op = value.getDefiningOp();
  return op && op->getName().getStringRef() == name.withDialect() ? op->getOperand(position)
                                                                  : nullptr;
}

struct Weights {
  int64_t depth, columns;
  ArrayRef<int32_t> values;

  int32_t at(int64_t row, int64_t column) const { return values[row * columns + column]; }

  /// For each column, 0 if it fits in signed bytes, or what must be taken from it so that it does.
  std::optional<SmallVector<int32_t>> offsets() const {
    SmallVector<int32_t> lowest(values.take_front(columns)), highest = lowest;
    for (int64_t row = 0; row < depth; ++row)
      for (int64_t column = 0; column < columns; ++column) {
        lowest[column] = std::min(lowest[column], at(row, column));
        highest[column] = std::max(highest[column], at(row, column));
      }
    SmallVector<int32_t> all;
    for (auto [low, high] : llvm::zip(lowest, highest)) {
      if (!llvm::isInt<16>(low) || high > low + UINT8_MAX)
        return std::nullopt;
      all.push_back(llvm::isInt<8>(low) && llvm::isInt<8>(high) ? 0 : low + signShift);
    }
    return all;
  }

  /// They wrap around, as the product does.
  SmallVector<uint32_t> columnSums() const {
    SmallVector<uint32_t> sums(columns);
    for (int64_t row = 0; row < depth; ++row)
      for (int64_t column = 0; column < columns; ++column)
        sums[column] += at(row, column);
    return sums;
  }

  void writeWords(ArrayRef<int32_t> offsets, MutableArrayRef<char> bytes) const {
    int64_t quarter = llvm::divideCeil(depth, bytesInWord);
    for (int64_t row = 0; row < depth; ++row) {
      char *first = &bytes[row % quarter * columns * bytesInWord + row / quarter];
      for (int64_t column = 0; column < columns; ++column)
        first[column * bytesInWord] = static_cast<char>(at(row, column) - offsets[column]);
    }
  }
};

template <typename Word>
Value constantVector(ArrayRef<Word> words, const Twine &name, GraphBuilder &graph) {
  auto type = RankedTensorType::get(std::ssize(words), graph.builder.getI32Type());
  return graph.constant(makeConstant(type, name.str(), [&](MutableArrayRef<char> bytes) {
    std::memcpy(bytes.data(), words.data(), bytes.size());
  }));
}

Value asUnsignedI32(Value bytes, GraphBuilder &graph) {
  Type i32 = graph.builder.getI32Type();
  Value wide = graph.cast(bytes, i32);
  return graph.shapes.elementTypeOf(bytes).isUnsignedInteger()
             ? wide
             : graph.op("Add", {wide, graph.scalar(signShift, i32)});
}

/// What fills up the depth meets zeros in the right operand.
Value wordsOf(Value bytes, int64_t depth, GraphBuilder &graph) {
  int64_t quarter = llvm::divideCeil(depth, bytesInWord);
  Shape pads(2 * graph.shapes.shapeOf(bytes).size());
  pads.back() = quarter * bytesInWord - depth;
  if (pads.back() != 0)
    bytes = graph.op("Pad", {bytes, graph.sizes(pads)});
  auto part = [&](int64_t index) {
    return asUnsignedI32(
        graph.op("Slice", {bytes, graph.integers(index * quarter),
                           graph.integers((index + 1) * quarter), graph.integers(-1)}),
        graph);
  };
  Value words = part(bytesInWord - 1);
  Value base = graph.scalar(UINT8_MAX + 1, graph.builder.getI32Type());
  for (int64_t index = bytesInWord - 2; index >= 0; --index) {
    Value shifted = graph.op("Mul", {words, base});
    words = graph.op("Add", {shifted, part(index)});
  }
  return words;
}

} // namespace

std::optional<ByteProduct> ByteProduct::match(Value left, Value right, GraphBuilder &graph) {
  Shapes &shapes = graph.shapes;
  Value zeroPoint = operandOf(left, "Sub", 1);
  Value bytes = operandOf(zeroPoint ? operandOf(left, "Sub", 0) : left, "Cast", 0);
  ElementsAttr constant = constantOf(right);
  if (!bytes || !shapes.elementTypeOf(bytes).isInteger(8) || !constant || constant.empty() ||
      !constant.getElementType().isSignlessInteger(32) || constant.getShapedType().getRank() != 2)
    return std::nullopt;
  ConstantBytes values(constant);
  ArrayRef<int64_t> shape = constant.getShapedType().getShape();
  Weights weights{shape[0], shape[1], values.as<int32_t>()};
  bool isForRows =
      !zeroPoint || shapes.shapeOf(zeroPoint).empty() || shapes.shapeOf(zeroPoint).back() == 1;
  if (!values || !isForRows || shapes.shapeOf(bytes) != shapes.shapeOf(left) ||
      shapes.shapeOf(bytes).size() < 2 || shapes.shapeOf(bytes).back() != weights.depth)
    return std::nullopt;
  std::optional<SmallVector<int32_t>> offsets = weights.offsets();
  if (!offsets)
    return std::nullopt;

  Type i32 = constant.getElementType();
  StringRef name = constantName(constant);
  ByteProduct product(graph);
  product.leftWords = wordsOf(bytes, weights.depth, graph);
  product.rightWords = graph.constant(
      makeConstant(RankedTensorType::get(
                       {llvm::divideCeilSigned(weights.depth, bytesInWord), weights.columns}, i32),
                   (name + ".words").str(),
                   [&](MutableArrayRef<char> words) { weights.writeWords(*offsets, words); }));
  if (llvm::any_of(*offsets, std::identity())) {
    Value wide = asUnsignedI32(bytes, graph);
    Value rowSums = graph.op("ReduceSum", {wide, graph.integers(-1)});
    product.rowTerm =
        graph.op("Mul", {rowSums, constantVector<int32_t>(*offsets, name + ".offsets", graph)});
  }
  if (!shapes.elementTypeOf(bytes).isUnsignedInteger()) {
    Value shift = graph.scalar(signShift, i32);
    zeroPoint = zeroPoint ? graph.op("Add", {zeroPoint, shift}) : shift;
  }
  if (zeroPoint)
    product.columnTerm = graph.op(
        "Mul", {zeroPoint, constantVector<uint32_t>(weights.columnSums(), name + ".sums", graph)});
  return product;
}

Value ByteProduct::withZeroPoints(Value sums) const {
  if (rowTerm)
    sums = graph.op("Add", {sums, rowTerm});
  return columnTerm ? graph.op("Sub", {sums, columnTerm}) : sums;
}

} // namespace stairwell
