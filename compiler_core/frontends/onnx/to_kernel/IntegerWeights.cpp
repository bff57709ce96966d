#include "compiler_core/frontends/onnx/to_kernel/IntegerWeights.h"

#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/Parallel.h"

using namespace mlir;

namespace stairwell::onnx {

template <typename Visit>
void IntegerWeights::forEach(Visit visit) const {
  ConstantBytes bytes(constant);
  ArrayRef<int32_t> values = bytes.as<int32_t>();
  ArrayRef<int64_t> taps = ArrayRef(shape).drop_back(2);
  for (int64_t tap = 0; tap < llvm::product_of(taps); ++tap) {
    int64_t first =
        linearize(delinearize(tap, computeStrides(taps)), ArrayRef(strides).drop_back(2));
    for (int64_t row = 0; row < depth(); ++row)
      for (int64_t column = 0; column < shape.back(); ++column)
        visit(tap, row, column, values[first + row * strides.end()[-2] + column * strides.back()]);
  }
}

std::optional<IntegerWeights> IntegerWeights::match(Value tensor) {
  auto transpose = tensor.getDefiningOp<TransposeOp>();
  IntegerWeights weights;
  ElementsAttr constant = weights.constant = constantOf(transpose ? transpose.getData() : tensor);
  if (!constant || constant.empty() || !constant.getElementType().isSignlessInteger(32) ||
      constant.getShapedType().getRank() < 2 || !ConstantBytes(constant))
    return std::nullopt;
  weights.shape.assign(constant.getShapedType().getShape());
  weights.strides = computeStrides(weights.shape);
  if (transpose)
    for (SmallVector<int64_t> *list : {&weights.shape, &weights.strides})
      applyPermutationToVector(*list, permutationOf(transpose, list->size()));

  weights.lowest.resize(weights.shape.back(), INT32_MAX);
  weights.highest.resize(weights.shape.back(), INT32_MIN);
  weights.sums.resize(weights.shape.back());
  weights.forEach([&](int64_t, int64_t, int64_t column, int32_t value) {
    weights.lowest[column] = std::min(weights.lowest[column], value);
    weights.highest[column] = std::max(weights.highest[column], value);
    weights.sums[column] = static_cast<int32_t>(int64_t{weights.sums[column]} + value);
  });
  return weights;
}

bool IntegerWeights::fitIn(unsigned bits) const {
  return llvm::isIntN(bits, *llvm::min_element(lowest)) &&
         llvm::isIntN(bits, *llvm::max_element(highest));
}

bool IntegerWeights::haveModestPairs() const {
  bool areModest = fitIn(8);
  SmallVector<int32_t> before(columns());
  if (areModest)
    forEach([&](int64_t, int64_t row, int64_t column, int32_t value) {
      areModest &= row % 2 == 0 || std::abs(before[column] + value) <= INT16_MAX / UINT8_MAX;
      before[column] = value;
    });
  return areModest;
}

std::optional<SmallVector<int32_t>> IntegerWeights::byteOffsets() const {
  SmallVector<int32_t> offsets;
  for (auto [low, high] : llvm::zip(lowest, highest)) {
    if (!llvm::isInt<16>(low) || high > low + UINT8_MAX)
      return std::nullopt;
    offsets.push_back(llvm::isInt<8>(low) && llvm::isInt<8>(high) ? 0 : low - INT8_MIN);
  }
  return offsets;
}

Value IntegerWeights::words(int64_t perWord, ArrayRef<int32_t> offsets, GraphBuilder &graph) const {
  SmallVector<int64_t> packed = shape;
  int64_t rows = packed.end()[-2] = llvm::divideCeilSigned(depth(), perWord);
  const unsigned bits = 32 / perWord;
  auto fill = [&](MutableArrayRef<char> bytes) {
    forEach([&](int64_t tap, int64_t row, int64_t column, int32_t value) {
      char *word = &bytes[((tap * rows + row / perWord) * shape.back() + column) * sizeof(int32_t)];
      int32_t moved = offsets.empty() ? value : value - offsets[column];
      for (unsigned byte = 0; byte < bits / 8; ++byte)
        word[row % perWord * bits / 8 + byte] = static_cast<char>(moved >> 8 * byte);
    });
  };
  return graph.constant(makeConstant(RankedTensorType::get(packed, constant.getElementType()),
                                     (constantName(constant) + ".words").str(), fill));
}

Value IntegerWeights::transformedWords(
    function_ref<std::array<int32_t, 4>(int32_t, int32_t, int32_t)> transform,
    GraphBuilder &graph) const {
  ConstantBytes source(constant);
  auto fill = [&](MutableArrayRef<char> bytes) {
    auto *halves = reinterpret_cast<int16_t *>(bytes.data());
    llvm::parallelFor(0, depth(), [&](size_t row) {
      for (int64_t column = 0; column < columns(); ++column) {
        const int32_t *filter =
            source.as<int32_t>().data() + row * strides[2] + column * strides[3];
        std::array<std::array<int32_t, 4>, 3> across;
        for (const int32_t *line = filter; auto &points : across) {
          points = transform(line[0], line[strides[1]], line[2 * strides[1]]);
          line += strides[0];
        }
        int16_t *first = halves + (row / 2 * columns() + column) * 2 + row % 2;
        for (int64_t x = 0; x < 4; ++x)
          for (auto [y, value] :
               llvm::enumerate(transform(across[0][x], across[1][x], across[2][x])))
            first[(y * 4 + x) * depth() * columns()] = static_cast<int16_t>(value);
      }
    });
  };
  return graph.constant(
      makeConstant(RankedTensorType::get({4, 4, depth() / 2, columns()}, constant.getElementType()),
                   (constantName(constant) + ".winograd").str(), fill));
}

Value IntegerWeights::columnSums(GraphBuilder &graph) const {
  return columnVector(sums, ".sums", graph);
}

Value IntegerWeights::columnVector(ArrayRef<int32_t> values, StringRef suffix,
                                   GraphBuilder &graph) const {
  return graph.constant(
      makeConstant(RankedTensorType::get(std::ssize(values), constant.getElementType()),
                   (constantName(constant) + suffix).str(), [&](MutableArrayRef<char> bytes) {
                     std::memcpy(bytes.data(), values.data(), bytes.size());
                   }));
}

} // namespace stairwell::onnx
