// Costs are in vector multiply-adds, which a tile issues back to back unless it has too few sums
// to cover their latency, or needs more loads than arithmetic. Rows and columns that fill up the
// last tile cost as much as real ones.

#include "compiler_core/passes/onnx_pack_weights/CostModel.h"

#include "llvm/Support/MathExtras.h"

using stairwell::onnx::Size;

namespace stairwell {
namespace {

/// Each row of a tile holds an address in a general register.
constexpr int64_t mostRows = 8;
constexpr int64_t mostVectors = 6;
constexpr double fewestIndependentSums = 8;
/// What a load or a step of the loop takes from the arithmetic, though they overlap with it.
constexpr double loadCost = 0.15;
constexpr double stepCost = 0.4;
constexpr double panelBeyondCachePenalty = 1.04;
/// Reading one vector of weights from memory, and transforming one of a Winograd patch.
constexpr double memoryCost = 9;
constexpr double transformCost = 9;

constexpr int64_t assumedLength = 128;
constexpr int64_t assumedImageSide = 28;

/// `size`, filled up to a multiple of `piece`. One that is not known is filled by half on average.
double filled(Size size, int64_t piece) {
  std::optional<int64_t> known = size.constant();
  return known ? llvm::alignTo(*known, piece) : assumedLength + (piece - 1) / 2.0;
}

} // namespace

RegisterTile chooseTile(const ProductSizes &sizes, const krnl::Target &target) {
  int64_t lanes = std::max<int64_t>(target.vectorBytes / sizes.elementBytes, 1);
  int64_t depth = sizes.depth.constant().value_or(assumedLength);
  // One register holds the broadcast element, and one the product if there is no multiply-add.
  // LLVM loads ahead, and spills unless it has some to spare.
  int64_t registers = target.vectorRegisters * 7 / 8 + (target.hasFma ? 0 : -1);
  std::optional<RegisterTile> best;
  for (int64_t vectors = 1; vectors <= mostVectors; ++vectors)
    for (int64_t rows = 1; rows <= mostRows && (rows + 1) * vectors <= registers; ++rows) {
      int64_t columns = vectors * lanes;
      double loads = rows + vectors;
      double step = std::max({static_cast<double>(rows * vectors), loads, fewestIndependentSums}) +
                    loadCost * loads + stepCost;
      double cost =
          filled(sizes.rows, rows) / rows * filled(sizes.columns, columns) / columns * depth * step;
      if (depth * columns * sizes.elementBytes > target.l2Bytes / 2)
        cost *= panelBeyondCachePenalty;
      if (!best || cost < best->cost)
        best = {rows, columns, cost};
    }
  return *best;
}

int64_t chooseWinogradTile(llvm::ArrayRef<Size> result, int64_t channels,
                           const krnl::Target &target) {
  int64_t batch = result[0].constant().value_or(1);
  int64_t height = result[1].constant().value_or(assumedImageSide);
  int64_t width = result[2].constant().value_or(assumedImageSide);
  int64_t filters = result[3].extent();
  int64_t lanes = target.vectorBytes / sizeof(float);
  auto productCost = [&](int64_t rows, int64_t depth) {
    double weights = static_cast<double>(depth) * filters / lanes;
    return std::max(chooseTile({rows, filters, depth}, target).cost, weights * memoryCost);
  };

  int64_t best = 0;
  double bestCost = productCost(batch * height * width, 9 * channels);
  for (int64_t tile : {2, 4}) {
    int64_t tiles = batch * llvm::divideCeil(height, tile) * llvm::divideCeil(width, tile);
    double vectors = llvm::divideCeil(channels, lanes) + llvm::divideCeil(filters, lanes);
    double cost =
        (tile + 2) * (tile + 2) * (productCost(tiles, channels) + tiles * vectors * transformCost);
    if (cost < bestCost)
      std::tie(best, bestCost) = std::pair(tile, cost);
  }
  return best;
}

} // namespace stairwell
