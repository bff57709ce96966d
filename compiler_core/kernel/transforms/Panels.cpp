#include "compiler_core/kernel/transforms/Panels.h"

#include "llvm/Support/Parallel.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// Where a set of matrices lies in a constant, in elements.
struct Matrices {
  SmallVector<int64_t> starts, rows;
  int64_t columns, columnStride;
};

template <typename Word>
void copyToPanels(const Word *source, const Matrices &matrices, int64_t width, Word *packed) {
  size_t panels = llvm::divideCeil(matrices.columns, width);
  llvm::parallelFor(0, matrices.starts.size() * panels, [&](size_t position) {
    int64_t first = position % panels * width;
    int64_t count = std::min(width, matrices.columns - first);
    int64_t stride = matrices.columnStride;
    const Word *from = source + matrices.starts[position / panels] + first * stride;
    Word *to = packed + position * matrices.rows.size() * width;
    for (int64_t row : matrices.rows) {
      for (int64_t column = 0; column < count; ++column)
        to[column] = from[row + column * stride];
      to += width;
    }
  });
}

template <size_t bytes>
void copyWords(const StridedConstant &constant, const Matrices &matrices, int64_t width,
               MutableArrayRef<char> packed) {
  // Weights lie at any address of a model's file, and to align them would take a copy.
  using Word = std::array<char, bytes>;
  copyToPanels(reinterpret_cast<const Word *>(ConstantBytes(constant.value).unalignedStart()),
               matrices, width, reinterpret_cast<Word *>(packed.data()));
}

} // namespace

Value packPanels(ImplicitLocOpBuilder &builder, const StridedConstant &constant, size_t batchRank,
                 int64_t width) {
  Matrices matrices{constant.offsets(0, batchRank),
                    constant.offsets(batchRank, constant.shape.size() - 1), constant.shape.back(),
                    constant.strides.back()};
  SmallVector<int64_t> shape(ArrayRef(constant.shape).take_front(batchRank));
  shape.append({llvm::divideCeilSigned(matrices.columns, width), std::ssize(matrices.rows), width});
  int64_t bytes = elementBytes(constant.value.getElementType());
  auto *copy = bytes == 1   ? copyWords<1>
               : bytes == 2 ? copyWords<2>
               : bytes == 4 ? copyWords<4>
                            : copyWords<8>;
  return constant.derive(builder, shape, ".packed", [&](MutableArrayRef<char> packed) {
    copy(constant, matrices, width, packed);
  });
}

Value packTaps(ImplicitLocOpBuilder &builder, const StridedConstant &filters) {
  Matrices taps{filters.offsets(0, 2), filters.offsets(2, 3), filters.shape[3], filters.strides[3]};
  return filters.derive(builder, {std::ssize(taps.starts), filters.shape[2], taps.columns}, ".taps",
                        [&](MutableArrayRef<char> packed) {
                          copyWords<sizeof(float)>(filters, taps, taps.columns, packed);
                        });
}

void transformFilters(const StridedConstant &known, Winograd algorithm, int64_t width,
                      MutableArrayRef<char> packed) {
  int64_t side = algorithm.side();
  int64_t channels = known.shape[2];
  int64_t panels = llvm::divideCeil(known.shape[3], width);
  SmallVector<int64_t> taps = known.offsets(0, 2);
  ConstantBytes bytes(known.value);
  llvm::parallelFor(0, panels * channels, [&](size_t line) {
    int64_t first = line / channels * width;
    int64_t count = std::min(width, known.shape[3] - first);
    // The points lie far apart, so a line of each is gathered here and then copied whole.
    SmallVector<float, 4096> points(side * side * count);
    for (int64_t column = 0; column < count; ++column) {
      const float *filter = bytes.as<float>().data() + line % channels * known.strides[2] +
                            (first + column) * known.strides[3];
      std::array<Winograd::Line<float>, 3> down;
      for (int64_t x = 0; x < 3; ++x)
        down[x] = algorithm.filter(filter[taps[x]], filter[taps[3 + x]], filter[taps[6 + x]]);
      for (int64_t y = 0; y < side; ++y) {
        Winograd::Line<float> across = algorithm.filter(down[0][y], down[1][y], down[2][y]);
        for (int64_t x = 0; x < side; ++x)
          points[(y * side + x) * count + column] = across[x];
      }
    }
    for (int64_t point = 0; point < side * side; ++point)
      std::copy_n(&points[point * count], count,
                  reinterpret_cast<float *>(packed.data()) +
                      (point * panels * channels + line) * width);
  });
}

Value packWinogradFilters(ImplicitLocOpBuilder &builder, const StridedConstant &known,
                          Winograd algorithm, int64_t width) {
  return known.derive(builder,
                      {algorithm.side() * algorithm.side(),
                       llvm::divideCeilSigned(known.shape[3], width), known.shape[2], width},
                      ".winograd", [&](MutableArrayRef<char> packed) {
                        transformFilters(known, algorithm, width, packed);
                      });
}

} // namespace stairwell::kernel
