#include "compiler_core/kernel/schedule/BandCosts.h"

#include "compiler_core/kernel/schedule/Scheduler.h"
#include "compiler_core/support/ir/ScalarCosts.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr double callCost = 150;
/// For each thread: starting and ending a team, and the rows that change cores.
constexpr double teamCost = 4500;
/// For one vector: a copy inside the L2 cache, a read from beyond it, and what a write and a read
/// beyond it add to a kernel that has other work to hide them behind.
constexpr double copyCost = 2.5, fetchCost = 3, spillCost = 0.6;
/// The part of the fetching of weights that arithmetic does not hide.
constexpr double unhiddenShare = 0.35;
/// Of a plain op on a vector, and of a transform of Winograd's.
constexpr double opCost = 0.6, transformCost = 16;

/// A dynamic extent beside the rows is mostly a batch.
double pointsOf(ArrayRef<unsigned> dims, const Formula &formula) {
  double points = 1;
  for (unsigned dim : dims)
    points *= std::max<int64_t>(formula.pointsOf(dim), 1);
  return points;
}

double scalarWorkOf(const Formula &formula) {
  double work = 0;
  for (Operation &op : formula.op.getBody())
    if (op.getNumResults() > 0)
      work += (&op == formula.winograd ? transformCost : costOf(&op)) *
              (Range::of(&op) || formula.varies(op.getResult(0), formula.inner)
                   ? pointsOf(formula.inner, formula)
                   : 1);
  return work * pointsOf(formula.outer, formula);
}

/// A product with the rows that one band has.
struct Tiled {
  /// Nothing for another kernel.
  static std::optional<Tiled> of(const Formula &formula) {
    const ScheduleAttr given = formula.op.getScheduleAttr();
    if (!given || !Schedule::of(given).isProduct())
      return std::nullopt;
    const Schedule schedule = Schedule::of(given);
    const Product product = llvm::cantFail(Product::of(formula));
    ProductSizes sizes =
        sizesOfProduct(product, formula, *Microkernel::named(schedule.microkernel));
    sizes.batch = pointsOf(product.batch, formula);
    sizes.rows = pointsOf(product.rows, formula);
    return Tiled{product, sizes, schedule.tile[1]};
  }

  Tiled cutTo(int64_t rows, unsigned dim, const Formula &formula) const {
    Tiled cut = *this;
    int64_t &size = llvm::is_contained(product.batch, dim) ? cut.sizes.batch : cut.sizes.rows;
    size = size / formula.pointsOf(dim) * rows;
    return cut;
  }

  RegisterTile best(const krnl::Target &target) const { return chooseTile(sizes, target, width); }

  double costWith(int64_t height, const krnl::Target &target) const {
    for (RegisterTile tile : rankTiles(sizes, target, width))
      if (tile.rows == height)
        return sizes.batch * tile.cost;
    return sizes.batch * best(target).cost;
  }

  Product product;
  ProductSizes sizes;
  int64_t width;
};

} // namespace

double estimateCost(const Formula &formula, const krnl::Target &target) {
  if (std::optional<Tiled> tiled = Tiled::of(formula))
    return tiled->sizes.batch * tiled->best(target).cost;
  return scalarWorkOf(formula) * opCost * sizeof(float) / target.vectorBytes;
}

bool isChosenByCostModel(const Formula &formula, const krnl::Target &target) {
  const std::optional<Tiled> tiled = Tiled::of(formula);
  if (!tiled)
    return true;
  const Schedule given = Schedule::of(formula.op.getScheduleAttr());
  const ProductSizes sizes =
      sizesOfProduct(tiled->product, formula, *Microkernel::named(given.microkernel));
  Schedule chosen = orderTiles(sizes, chooseTile(sizes, target), target);
  chosen.microkernel = given.microkernel;
  return chosen.toAttr(formula.op.getContext()) == formula.op.getScheduleAttr();
}

Schedule scheduleBand(const Formula &formula, unsigned dim, int64_t rows,
                      const krnl::Target &target) {
  const Schedule whole = Schedule::of(formula.op.getScheduleAttr());
  if (std::optional<Tiled> tiled = Tiled::of(formula)) {
    const Tiled band = tiled->cutTo(rows, dim, formula);
    Schedule schedule = orderTiles(band.sizes, band.best(target), target);
    schedule.microkernel = whole.microkernel;
    // One thread would have to fetch what the others wrote, which costs more than a small team.
    schedule.parallel = whole.parallel;
    return schedule;
  }
  Schedule schedule = whole;
  if (schedule.algorithm != Algorithm::Loops || schedule.parallel == 0)
    return schedule;
  schedule.startLoopAt(dim);
  schedule.parallel = schedule.chunk = 0;
  SmallVector<int64_t> trips;
  for (const Dims &loop : schedule.loops)
    if (llvm::is_contained(formula.outer, loop.front()))
      trips.push_back(loop.front() == dim ? rows * pointsOf(ArrayRef(loop).drop_front(), formula)
                                          : formula.pointsOf(loop));
  shareLoops(schedule, trips, target);
  return schedule;
}

BandCost BandCost::of(const Formula &formula, const Banding &banding, int64_t rows, int64_t lead,
                      const krnl::Target &target) {
  const int64_t first = std::min(llvm::mod(lead, rows), banding.extent);
  const int64_t full = (banding.extent - first) / rows, last = (banding.extent - first) % rows;
  const double calls = full + (first > 0) + (last > 0), whole = estimateCost(formula, target);

  BandCost cost{.extra = calls * callCost};
  if (Schedule::of(formula.op.getScheduleAttr()).parallel > 0)
    cost.extra += (calls - 1) * teamCost * target.threads;
  const std::optional<Tiled> tiled = Tiled::of(formula);
  if (!tiled)
    return cost;

  const int64_t height = tiled->cutTo(rows, banding.dim, formula).best(target).rows;
  auto costOfBand = [&](int64_t count) {
    return tiled->cutTo(count, banding.dim, formula).costWith(height, target);
  };
  cost.extra += full * costOfBand(rows) + costOfBand(first) + costOfBand(last) - whole;
  if (!llvm::is_contained(tiled->product.batch, banding.dim)) {
    const ProductSizes &sizes = tiled->sizes;
    cost.weightBytes = sizes.batch * std::max<int64_t>(sizes.columns, 1) *
                       std::max<int64_t>(sizes.depth, 1) * sizes.weightBytes;
    const double fetch = fetchCost * cost.weightBytes / target.vectorBytes;
    cost.refetch = (calls - 1) * std::max(unhiddenShare * fetch, fetch - whole / calls);
  }
  return cost;
}

double costOfCopies(double bytes, const krnl::Target &target) {
  // One thread copies, while the others wait.
  return copyCost * bytes / target.vectorBytes * target.threads;
}

double costOfJoining(int64_t bytes, int64_t calls, const krnl::Target &target) {
  return copyCost * bytes / target.vectorBytes +
         calls * (target.threads > 1 ? teamCost * target.threads : callCost);
}

double gainOfWindow(int64_t tensorBytes, int64_t chainBytes, const krnl::Target &target) {
  const int64_t cache = target.l2Bytes * target.threads;
  const double vectors = static_cast<double>(tensorBytes) / target.vectorBytes;
  return 2 * tensorBytes > cache && chainBytes <= cache ? spillCost * vectors : 0;
}

} // namespace stairwell::kernel
