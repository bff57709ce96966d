#include "compiler_core/passes/onnx_pack_weights/Panels.h"

#include "llvm/Support/Parallel.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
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

Value pack(GraphBuilder &graph, const StridedConstant &constant, const Matrices &matrices,
           SmallVector<int64_t> shape, int64_t width) {
  shape.append({llvm::divideCeilSigned(matrices.columns, width), std::ssize(matrices.rows), width});
  return constant.derive(graph, shape, ".packed", [&](MutableArrayRef<char> packed) {
    ConstantBytes bytes(constant.value);
    if (elementBytes(constant.value.getElementType()) == sizeof(uint32_t))
      copyToPanels(bytes.as<uint32_t>().data(), matrices, width,
                   reinterpret_cast<uint32_t *>(packed.data()));
    else
      copyToPanels(bytes.as<uint64_t>().data(), matrices, width,
                   reinterpret_cast<uint64_t *>(packed.data()));
  });
}

} // namespace

Value packMatrices(GraphBuilder &graph, Value matrices, int64_t width) {
  std::optional<StridedConstant> known = StridedConstant::of(matrices);
  if (!known)
    return graph.op("PackColumns", matrices, graph.intAttr("width", width));
  size_t leading = known->shape.size() - 2;
  return pack(graph, *known,
              {known->offsets(0, leading), known->offsets(leading, leading + 1),
               known->shape.back(), known->strides.back()},
              SmallVector<int64_t>(ArrayRef(known->shape).take_front(leading)), width);
}

Value packFilters(GraphBuilder &graph, Value filters, int64_t groups, int64_t width) {
  ArrayRef<Size> shape = graph.shapes.shapeOf(filters);
  int64_t columns = shape.back().extent() / groups;
  std::optional<StridedConstant> known = StridedConstant::of(filters);
  if (!known) {
    Value grouped = graph.reshape(filters, {product(shape.drop_back()), groups, columns});
    return packMatrices(graph, graph.transpose(grouped, {1, 0, 2}), width);
  }
  Matrices matrices{{}, known->offsets(0, shape.size() - 1), columns, known->strides.back()};
  for (int64_t group = 0; group < groups; ++group)
    matrices.starts.push_back(group * columns * matrices.columnStride);
  return pack(graph, *known, matrices, {groups}, width);
}

Value packTaps(GraphBuilder &graph, const StridedConstant &filters) {
  Matrices taps{filters.offsets(0, 2), filters.offsets(2, 3), filters.shape[3], filters.strides[3]};
  return filters.derive(graph, {std::ssize(taps.starts), filters.shape[2], taps.columns}, ".taps",
                        [&](MutableArrayRef<char> packed) {
                          copyToPanels(ConstantBytes(filters.value).as<float>().data(), taps,
                                       taps.columns, reinterpret_cast<float *>(packed.data()));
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

Value packWinogradFilters(GraphBuilder &graph, const StridedConstant &known, Winograd algorithm,
                          int64_t width) {
  return known.derive(graph,
                      {algorithm.side() * algorithm.side(), 1, 1,
                       llvm::divideCeilSigned(known.shape[3], width), known.shape[2], width},
                      ".winograd", [&](MutableArrayRef<char> packed) {
                        transformFilters(known, algorithm, width, packed);
                      });
}

} // namespace stairwell
