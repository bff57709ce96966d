// A product's costs are in vector multiply-adds, which a tile issues back to back unless it has too
// few sums to cover their latency, or needs more loads than arithmetic. Rows and columns that fill
// up the last tile cost as much as real ones.

#include "compiler_core/kernel/schedule/CostModel.h"

#include "llvm/Support/MathExtras.h"

using mlir::ShapedType;

namespace stairwell::kernel {
namespace {

/// Each row of a tile holds an address in a general register.
constexpr int64_t mostRows = 8;
constexpr int64_t mostVectors = 6;
constexpr double fewestIndependentSums = 8;
/// What a load or a step of the loop takes from the arithmetic, though they overlap with it.
constexpr double loadCost = 0.15;
constexpr double stepCost = 0.4;
/// Two shifts, a conversion and a product, in part on other ports than the multiply-adds.
constexpr double decodeCost = 2;
constexpr double panelBeyondCachePenalty = 1.04;
/// Reading one vector of weights from memory, and transforming one of a Winograd patch.
constexpr double memoryCost = 9;
constexpr double transformCost = 9;
constexpr int64_t assumedImageSide = 28;
/// A tile does this many multiply-adds in the time of one plain op.
constexpr double productsPerOp = 2;

/// Their scores stay in the L1 cache, and most heights of a tile divide it.
constexpr int64_t keysInBlock = 96;

constexpr int64_t longPieceBytes = 4096;
/// The prefetcher follows this many rows at once.
constexpr double mostStreams = 16;
constexpr int64_t assumedChunk = 4096;

int64_t knownOr(int64_t size, int64_t assumed) {
  return ShapedType::isStatic(size) ? size : assumed;
}

/// `size`, filled up to a multiple of `piece`. One that is not known is filled by half on average.
double filled(int64_t size, int64_t piece) {
  return ShapedType::isStatic(size) ? llvm::alignTo(size, piece)
                                    : assumedOuterTrips + (piece - 1) / 2.0;
}

/// Infinite if one is not known.
double productOf(std::initializer_list<int64_t> sizes) {
  double product = 1;
  for (int64_t size : sizes) {
    if (ShapedType::isDynamic(size))
      return INFINITY;
    product *= size;
  }
  return product;
}

int64_t piecesOf(int64_t size, int64_t piece) {
  return ShapedType::isStatic(size) ? llvm::divideCeilSigned(size, piece) : size;
}

std::string countInWords(int64_t size) {
  return ShapedType::isStatic(size) ? llvm::formatv("{0:N}", size).str() : "any number of";
}

/// Narrow floats are computed in f32.
int64_t lanesOf(int64_t elementBytes, const krnl::Target &target) {
  return std::max<int64_t>(target.vectorBytes / std::max<int64_t>(elementBytes, 4), 1);
}

} // namespace

bool isWorthThreads(double work, const krnl::Target &target, const Reasons &why) {
  constexpr auto least = static_cast<int64_t>(leastThreadedWork);
  if (target.threads == 1)
    why.declined("it gets no threads, since the target has 1");
  else if (work < leastThreadedWork)
    why.declined("it gets no threads, since it has {0:N} ops of the {1:N} that repay starting them",
                 static_cast<int64_t>(work), least);
  else if (std::isinf(work))
    why.chose("{0} threads may share it, since its sizes are not known and may be large",
              target.threads);
  else
    why.chose("{0} threads may share it, since it has {1:N} ops, and {2:N} repay starting them",
              target.threads, static_cast<int64_t>(std::min(work, 1e18)), least);
  return target.threads > 1 && work >= leastThreadedWork;
}

llvm::SmallVector<RegisterTile> rankTiles(const ProductSizes &sizes, const krnl::Target &target,
                                          int64_t panelWidth) {
  int64_t lanes = lanesOf(sizes.sumBytes, target);
  int64_t depth = knownOr(sizes.depth, assumedOuterTrips);
  // One register holds the broadcast element, and one the product if there is no multiply-add.
  // LLVM loads ahead, and spills unless it has some to spare.
  int64_t registers = target.vectorRegisters * 7 / 8 + (target.hasFma ? 0 : -1);
  llvm::SmallVector<RegisterTile> tiles;
  for (int64_t vectors = 1; vectors <= mostVectors; ++vectors)
    for (int64_t rows = 1; rows <= mostRows && (rows + 1) * vectors <= registers; ++rows) {
      int64_t columns = vectors * lanes;
      double loads = rows + vectors;
      double step = std::max({static_cast<double>(rows * vectors), loads, fewestIndependentSums}) +
                    loadCost * loads + stepCost + (sizes.isCoded ? decodeCost * vectors : 0);
      double cost =
          filled(sizes.rows, rows) / rows * filled(sizes.columns, columns) / columns * depth * step;
      if (depth * columns * sizes.weightBytes > target.l2Bytes / 2)
        cost *= panelBeyondCachePenalty;
      if (!panelWidth || columns == panelWidth)
        tiles.push_back({rows, columns, cost});
    }
  std::ranges::sort(
      tiles, {}, [](RegisterTile tile) { return std::tuple(tile.cost, tile.columns, tile.rows); });
  return tiles;
}

RegisterTile chooseTile(const ProductSizes &sizes, const krnl::Target &target, int64_t panelWidth,
                        const Reasons &why) {
  const llvm::SmallVector<RegisterTile> tiles = rankTiles(sizes, target, panelWidth);
  if (tiles.empty())
    return {.columns = panelWidth};
  const RegisterTile *best = tiles.begin(), *second = best + 1;
  const int64_t lanes = lanesOf(sizes.sumBytes, target);
  if (why && second != tiles.end())
    why.chose(
        "its tile of {0} x {1} keeps its sums in {2} of the {3} vector registers; for {4} rows "
        "and {5} columns, the next best, {6} x {7}, is expected to take {8:F1}% longer",
        best->rows, best->columns, best->rows * best->columns / lanes, target.vectorRegisters,
        countInWords(sizes.rows), countInWords(sizes.columns), second->rows, second->columns,
        best->cost > 0 ? 100 * (second->cost / best->cost - 1) : 0);
  return *best;
}

// A panel is read much faster than the left operand, so it is the panel that must stay in the
// cache. If all fit together, each tile of rows visits them all, and the left operand and the
// result pass through once. Otherwise each panel visits a block of rows, which may come from the
// last-level cache, while the next panel is fetched.
Schedule orderTiles(const ProductSizes &sizes, RegisterTile tile, const krnl::Target &target,
                    const Reasons &why) {
  Schedule schedule{.algorithm = Algorithm::ProductByRows, .tile = {tile.rows, tile.columns}};
  schedule.parallel = isWorthThreads(
      productOf({sizes.batch, sizes.rows, sizes.columns, sizes.depth}) / productsPerOp, target,
      why);
  int64_t tileBytes = knownOr(sizes.denseDepth, 1) * sizes.sumBytes * tile.rows;
  int64_t block = 4 * target.l2Bytes / std::max<int64_t>(tileBytes, 1) + 1;
  if (sizes.isCoded) {
    schedule.algorithm = Algorithm::ProductByPanels;
    schedule.block = block;
    schedule.prefetch = true;
    schedule.singleRow = ShapedType::isDynamic(sizes.rows) && tile.rows > 1;
    why.chose("each panel of weights is decoded in registers as it visits the rows{0}",
              schedule.singleRow ? ", and a single row gets a tile of its own" : "");
    return schedule;
  }
  double panelBytes = productOf({sizes.batch, piecesOf(sizes.columns, tile.columns), sizes.depth,
                                 tile.columns, sizes.weightBytes});
  bool panelsFit = std::isinf(panelBytes) || 2 * panelBytes <= target.l2Bytes;
  bool hasFewTiles =
      schedule.parallel &&
      productOf({sizes.batch, piecesOf(sizes.rows, tile.rows)}) < 8.0 * target.threads;
  Bytes cache{static_cast<double>(target.l2Bytes)};
  if (!panelsFit)
    why.chose("each panel of weights visits a block of rows while the next is fetched, since all "
              "together take {0}, which is more than half of the L2 cache's {1}",
              Bytes{panelBytes}, cache);
  else if (hasFewTiles)
    why.chose("each panel of weights visits the rows, since {0:N} tiles of rows are too few to "
              "share evenly",
              sizes.batch * piecesOf(sizes.rows, tile.rows));
  else if (std::isinf(panelBytes))
    why.chose("each tile of rows visits all panels, which are of a dynamic size and taken to fit "
              "the cache");
  else
    why.chose("each tile of rows visits all panels of weights, since their {0} fit in half of the "
              "L2 cache's {1}",
              Bytes{panelBytes}, cache);
  if (panelsFit && !hasFewTiles)
    return schedule;
  schedule.algorithm = Algorithm::ProductByPanels;
  schedule.block = block;
  schedule.prefetch = !panelsFit;
  return schedule;
}

// Queries lie in the lanes, so keys and values are read where they are, and a softmax needs no sums
// across lanes.
Schedule tileAttention(const AttentionSizes &sizes, const krnl::Target &target,
                       const Reasons &why) {
  bool takesAll = knownOr(sizes.keys, INT64_MAX) <= mostKeysInBlock;
  int64_t block = takesAll ? std::max<int64_t>(sizes.keys, 1) : keysInBlock;
  // Sequences of a dynamic length are mostly padded to a round one.
  ProductSizes product{
      .rows = block, .columns = knownOr(sizes.queries, assumedOuterTrips), .depth = sizes.depth};
  // The softmax runs on all of a tile's vectors at once, which hides the latency of exp.
  RegisterTile scores{.cost = INFINITY};
  for (int64_t vectors : {4, 2, 1})
    if (RegisterTile tile = chooseTile(product, target, vectors * lanesOf(sizeof(float), target));
        tile.cost < scores.cost)
      scores = tile;
  RegisterTile totals = chooseTile(
      {.rows = sizes.columns, .columns = scores.columns, .depth = block}, target, scores.columns);
  why.chose("{0} queries at a time meet {1} keys, and an online softmax keeps only their scores",
            scores.columns, block);
  double work = productOf({sizes.batch, sizes.queries, sizes.keys, sizes.depth + sizes.columns});
  return {.algorithm = Algorithm::Attention,
          .tile = {scores.rows, scores.columns, totals.rows},
          .parallel = isWorthThreads(work / productsPerOp, target, why),
          .lanes = {scores.columns},
          .block = block,
          .singleRow = ShapedType::isDynamic(sizes.queries)};
}

int64_t chooseWinogradTile(llvm::ArrayRef<int64_t> result, int64_t channels,
                           const krnl::Target &target, const Reasons &why) {
  int64_t batch = knownOr(result[0], 1);
  int64_t height = knownOr(result[1], assumedImageSide);
  int64_t width = knownOr(result[2], assumedImageSide);
  int64_t filters = result[3];
  int64_t lanes = lanesOf(sizeof(float), target);
  auto productCost = [&](int64_t rows, int64_t depth) {
    double weights = static_cast<double>(depth) * filters / lanes;
    return std::max(chooseTile({.rows = rows, .columns = filters, .depth = depth}, target).cost,
                    weights * memoryCost);
  };

  int64_t best = 0;
  const double direct = productCost(batch * height * width, 9 * channels);
  double bestCost = direct;
  llvm::SmallVector<double, 2> shares;
  for (int64_t tile : {2, 4}) {
    int64_t tiles = batch * llvm::divideCeil(height, tile) * llvm::divideCeil(width, tile);
    double vectors = llvm::divideCeil(channels, lanes) + llvm::divideCeil(filters, lanes);
    double cost =
        (tile + 2) * (tile + 2) * (productCost(tiles, channels) + tiles * vectors * transformCost);
    shares.push_back(cost / direct);
    if (cost < bestCost)
      std::tie(best, bestCost) = std::pair(tile, cost);
  }
  if (best == 0)
    why.declined(
        "it is summed directly, since Winograd's algorithm is expected to take {0:F2} times as "
        "long with tiles of 2, and {1:F2} times with tiles of 4",
        shares[0], shares[1]);
  else
    why.chose(
        "Winograd's algorithm is expected to take {0:F2} of the direct sum's time with tiles of 2, "
        "and {1:F2} with tiles of 4",
        shares[0], shares[1]);
  return best;
}

double VectorLoop::gain(const krnl::Target &target) const {
  int64_t lanes = std::min(knownOr(trips, assumedOuterTrips), lanesOf(widestBytes, target));
  return lanes < 2 ? 0 : adjacentAccesses * (1 - 1.0 / lanes);
}

int64_t VectorLoop::chooseLanes(const krnl::Target &target) const {
  int64_t lanes = lanesOf(widestBytes, target);
  // The steps of a function wait for each other, unless those of several vectors are interleaved.
  if (!reduces || isHeavy)
    return isSweep && trips >= 32 * lanes ? 4 * lanes : lanes;
  // Down the columns of a large array, memory keeps up only if rows are read in long pieces.
  int64_t pieceLanes = lanes * longPieceBytes / target.vectorBytes;
  if (innerTrips > mostStreams && largestBytes > 8.0 * target.l2Bytes && trips >= pieceLanes)
    return std::clamp<int64_t>(llvm::bit_floor<uint64_t>(trips / target.threads), pieceLanes,
                               4 * pieceLanes);
  // A light reduction waits for its last addition unless it keeps several vectors of sums.
  return (slides && innerTrips > 16 && trips % (8 * lanes) == 0 ? 8 : 4) * lanes;
}

// The window and its weights are read again at each step of the loop around it.
bool VectorLoop::goesOutside(const krnl::Target &target) const {
  return slides && trips > chooseLanes(target) &&
         2 * innerTrips * static_cast<double>(trips * widestBytes) >
             static_cast<double>(target.l1Bytes);
}

void shareLoops(Schedule &schedule, llvm::ArrayRef<int64_t> trips, const krnl::Target &target) {
  int64_t tasks = 1;
  for (auto [loop, count] : llvm::enumerate(trips)) {
    if (tasks % target.threads == 0 || tasks >= 16 * int64_t{target.threads})
      return;
    if (schedule.vector == loop) {
      int64_t share = knownOr(piecesOf(count, target.threads), assumedChunk);
      int64_t chunk = llvm::alignTo(std::clamp<int64_t>(share, 1, 1 << 30), schedule.lanes.front());
      if (knownOr(count, chunk + 1) > chunk) {
        schedule.chunk = chunk;
        ++schedule.parallel;
      }
      return;
    }
    ++schedule.parallel;
    // A size that is not known is often a batch of one.
    tasks *= knownOr(count, 1);
  }
}

} // namespace stairwell::kernel
