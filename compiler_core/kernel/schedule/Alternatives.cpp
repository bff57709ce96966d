#include "compiler_core/kernel/schedule/Alternatives.h"

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/schedule/GuardTable.h"
#include "compiler_core/kernel/schedule/LoopChoice.h"
#include "compiler_core/kernel/schedule/Scheduler.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr size_t mostTiles = 8;

class Neighbours {
public:
  Neighbours(ScheduleAttr given, const Formula &formula, const krnl::Target &target)
      : current(Schedule::of(given)), formula(formula), target(target),
        lanes(target.vectorBytes / int64_t{sizeof(float)}) {
    found.insert(given);
  }

  SmallVector<ScheduleAttr> find() {
    if (formula.winograd)
      return {};
    if (current.algorithm == Algorithm::Attention)
      varyAttention();
    else if (auto product = llvm::expectedToOptional(Product::of(formula));
             product && scheduleProduct(*product, formula, target))
      varyProduct(*product);
    else if (current.algorithm == Algorithm::Transpose)
      varyTransposition();
    else
      varyLoops();
    return llvm::to_vector(llvm::drop_begin(found));
  }

private:
  void offer(const Schedule &schedule) {
    if (!llvm::errorToBool(schedule.checkFor(formula)))
      found.insert(schedule.toAttr(formula.op.getContext()));
  }

  void vary(function_ref<void(Schedule &)> change) {
    Schedule changed = current;
    change(changed);
    offer(changed);
  }

  void varyThreads() {
    if (target.threads > 1)
      vary([](Schedule &other) { other.parallel = !other.parallel; });
  }

  void varyProduct(const Product &product) {
    if (auto weights = Convolution3x3::of(product, formula)
                           ? StridedConstant::ofRight(product, formula)
                           : std::nullopt)
      for (int64_t tile : {4, 2})
        if (GuardTable::wouldServe(*weights, tile))
          offer({.algorithm = Algorithm::Winograd, .tile = {tile}});
    if (!current.isProduct())
      return offer(*scheduleProduct(product, formula, target));

    const ProductSizes sizes =
        sizesOfProduct(product, formula, *Microkernel::named(current.microkernel));
    const bool isByRows = current.algorithm == Algorithm::ProductByRows;
    vary([&](Schedule &other) {
      other.algorithm = isByRows ? Algorithm::ProductByPanels : Algorithm::ProductByRows;
      other.block = 0;
      other.prefetch = isByRows;
    });
    const SmallVector<RegisterTile> tiles = rankTiles(sizes, target, product.panelWidth);
    for (RegisterTile tile : ArrayRef(tiles).take_front(mostTiles))
      vary([&](Schedule &other) { other.tile = {tile.rows, tile.columns}; });
    varyThreads();
    if (ShapedType::isDynamic(sizes.rows))
      vary([](Schedule &other) { other.singleRow = !other.singleRow; });
    if (isByRows)
      return;
    vary([](Schedule &other) { other.prefetch = !other.prefetch; });
    auto splitsRows = [&](int64_t block) {
      return block > 0 &&
             (ShapedType::isDynamic(sizes.rows) || block * current.tile[0] < sizes.rows);
    };
    for (int64_t block : {16, 64, 4, 0})
      if (splitsRows(block) || (block == 0 && splitsRows(current.block)))
        vary([&](Schedule &other) { other.block = block; });
  }

  void varyAttention() {
    for (int64_t vectors : {4, 2, 1})
      vary([&](Schedule &other) {
        other.lanes[0] = other.tile[1] = vectors * lanes;
        other.tile[0] = other.tile[2] =
            std::min<int64_t>(target.vectorRegisters * 3 / 4 / vectors, 8);
      });
    for (int axis : {0, 2})
      for (int64_t step : {-1, 1})
        vary([&](Schedule &other) {
          other.tile[axis] = std::max<int64_t>(other.tile[axis] + step, 1);
        });
    for (int64_t block : {48, 96, 192})
      vary([&](Schedule &other) { other.block = block; });
    varyThreads();
  }

  void varyTransposition() {
    const Transposition both = *Transposition::of(formula, current.loops);
    vary([&](Schedule &other) {
      other = {.loops = other.loops, .vector = both.to - current.loops.begin(), .lanes = {lanes}};
      share(other);
    });
    vary([](Schedule &other) { std::swap(other.loops.end()[-2], other.loops.back()); });
    for (int64_t side : {lanes / 2, lanes, 2 * lanes})
      vary([&](Schedule &other) { other.tile = {side}; });
    varyThreads();
  }

  size_t outerLoops() const {
    return llvm::count_if(current.loops, [&](const Dims &loop) {
      return llvm::is_contained(formula.outer, loop.front());
    });
  }

  /// Threads go over its new loops, if they went over the old ones.
  void share(Schedule &other, bool isWanted = false) const {
    other.parallel = other.chunk = 0;
    if (isWanted || current.parallel > 0)
      shareLoops(other,
                 llvm::map_to_vector(ArrayRef(other.loops).take_front(outerLoops()),
                                     [&](const Dims &loop) { return formula.pointsOf(loop); }),
                 target);
  }

  void varyLoops() {
    offer(chooseLoops(formula, target));
    for (size_t sweep : llvm::seq(current.lanes.size()))
      for (int64_t own = current.lanes[sweep]; int64_t count : {2 * own, own / 2, 4 * own})
        if (const int64_t trips = formula.pointsOf(current.loops[*current.vector]);
            count >= 2 &&
            count <= (ShapedType::isStatic(trips) ? std::min<int64_t>(trips, 4096) : 8 * lanes))
          vary([&](Schedule &other) {
            other.lanes[sweep] = count;
            share(other);
          });
    for (size_t loop = 1; loop < outerLoops(); ++loop)
      vary([&](Schedule &other) {
        std::swap(other.loops[loop - 1], other.loops[loop]);
        if (other.vector == loop || other.vector == loop - 1)
          other.vector = 2 * loop - 1 - *other.vector;
        share(other);
      });
    for (unsigned loop : llvm::reverse(llvm::seq<unsigned>(current.loops.size())))
      if (loop != current.vector)
        vary([&](Schedule &other) {
          other.vector = loop;
          other.lanes = {lanes};
          share(other);
        });
    vary([](Schedule &other) { other.park = !other.park; });
    if (current.park)
      vary([](Schedule &other) { other.prefetch = !other.prefetch; });
    if (target.threads > 1)
      vary([&](Schedule &other) {
        share(other, true);
        if (current.parallel > 0)
          other.parallel = other.chunk = 0;
      });
    vary([&](Schedule &other) {
      other.vector.reset();
      other.lanes.clear();
      share(other);
    });
  }

  const Schedule current;
  const Formula &formula;
  const krnl::Target &target;
  const int64_t lanes;
  SetVector<ScheduleAttr> found;
};

} // namespace

SmallVector<ScheduleAttr> alternativesTo(ScheduleAttr current, const Formula &formula,
                                         const krnl::Target &target) {
  return Neighbours(current, formula, target).find();
}

} // namespace stairwell::kernel
