#include "compiler_core/kernel/schedule/LoopChoice.h"

#include "compiler_core/kernel/schedule/CostModel.h"
#include "compiler_core/support/ir/ScalarCosts.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// The plain ops that a transform takes for each of its elements, with its guard.
constexpr double transformWork = 10;

double tripsOf(ArrayRef<unsigned> dims, const Formula &formula, int64_t assumed) {
  int64_t trips = formula.pointsOf(dims);
  return ShapedType::isStatic(trips) ? trips : assumed;
}

/// A size that is not known is taken to be large.
bool isFormulaWorthThreads(const Formula &formula, double workOfPoint, const krnl::Target &target) {
  int64_t points = formula.pointsOf(formula.outer);
  return isWorthThreads(ShapedType::isDynamic(points) ? INFINITY : points * workOfPoint, target,
                        reasonsOf(formula.op));
}

/// A gather moves about one element a cycle, and a square tile in registers several.
std::optional<Schedule> chooseTransposition(const Formula &formula, ArrayRef<Dims> loops,
                                            const krnl::Target &target) {
  std::optional<Transposition> both = Transposition::of(formula, loops);
  int64_t bytes = elementBytes(formula.op.getYielded().front().getType()),
          side = target.vectorBytes / bytes;
  if (!both || bytes < 4 || side < 2)
    return std::nullopt;
  auto [from, to] = *both;
  if (std::min(formula.pointsOf(*from), formula.pointsOf(*to)) < side)
    return std::nullopt;

  reasonsOf(formula.op)
      .chose("it is transposed in registers, {0} x {0} at a time, since it reads along one axis "
             "and writes along another",
             side);
  Schedule schedule{.algorithm = Algorithm::Transpose, .tile = {side}};
  for (const Dims &loop : loops)
    if (&loop != from && &loop != to)
      schedule.loops.push_back(loop);
  const Dims *longer = formula.pointsOf(*from) > formula.pointsOf(*to) ? from : to;
  // Tiles that copy the same elements stay in one thread.
  if (isFormulaWorthThreads(formula, formula.op.getBody().getOperations().size(), target))
    schedule.parallel = schedule.loops.size() + (formula.pointsOf(*longer) % side == 0);
  schedule.loops.append({*longer, longer == from ? *to : *from});
  return schedule;
}

/// A copy in short pieces, as into panels, is faster if it reads them in order than if it writes
/// them so.
void followTheSource(SmallVectorImpl<Dims> &loops, const Formula &formula) {
  auto reads = formula.op.getBody().getOps<ReadOp>();
  if (loops.size() < 3 || !formula.folds.empty() || !llvm::hasSingleElement(reads) ||
      formula.placeOf(*reads.begin()).indices.empty())
    return;
  const AffineExpr dense = formula.placeOf(*reads.begin()).indices.back();
  Dims *next = llvm::find_if(loops, [&](const Dims &loop) {
    return strideOf(dense, loop.back()) == formula.pointsOf(loops.back());
  });
  if (strideOf(dense, loops.back().back()) == 1 && next < loops.end() - 2) {
    std::rotate(next, next + 1, loops.end() - 1);
    reasonsOf(formula.op).chose("its loops follow what it reads, so that this is read in order");
  }
}

class LoopChooser {
public:
  LoopChooser(const Formula &formula, SmallVector<Dims> outerLoops, const krnl::Target &target)
      : formula(formula), target(target), outerCount(outerLoops.size()),
        parking(Parking::find(formula)),
        schedule{.loops = std::move(outerLoops), .park = parking.has_value()} {
    for (const Dims &loop : mergeDims(formula.inner, formula)) {
      schedule.loops.push_back(loop);
      innerTrips *= tripsOf(loop, formula, assumedInnerTrips);
    }
    for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
      accesses.emplace_back(read.getTensor(), &formula.placeOf(read));
    for (OpResult result : formula.op.getResults())
      accesses.emplace_back(result, &formula.resultPlace(result.getResultNumber()));
  }

  Schedule choose() {
    chooseVectorLoop();
    explainVectors();
    double work = formula.op.getNumResults();
    for (Operation &op : formula.op.getBody().without_terminator())
      work += costOf(&op) *
              (Range::of(&op) || formula.varies(op.getResult(0), formula.inner) ? innerTrips : 1);
    if (isFormulaWorthThreads(formula, work, target))
      shareLoops(schedule,
                 llvm::map_to_vector(ArrayRef(schedule.loops).take_front(outerCount),
                                     [&](const Dims &loop) { return formula.pointsOf(loop); }),
                 target);
    return schedule;
  }

private:
  VectorLoop describe(const Dims &loop) const {
    VectorLoop described{.trips = formula.pointsOf(loop)};
    for (auto [tensor, place] : accesses) {
      auto type = cast<ShapedType>(tensor.getType());
      int64_t bytes = elementBytes(type.getElementType());
      described.widestBytes = std::max(described.widestBytes, bytes);
      if (type.hasStaticShape())
        described.largestBytes =
            std::max(described.largestBytes, static_cast<double>(type.getNumElements()) * bytes);
      size_t axes = place->sizes.size();
      while (axes > 0 && isOneInteger(place->sizes[axes - 1]))
        --axes;
      bool isInner = llvm::any_of(formula.inner, [&](unsigned dim) { return place->uses(dim); });
      if (axes > 0 && strideOf(place->indices[axes - 1], loop.back()) == 1)
        described.adjacentAccesses += isInner ? innerTrips : 1;
    }
    return described;
  }

  bool decidesInnerBounds(const Dims &loop) const {
    return llvm::any_of(formula.op.getBody(), [&](Operation &op) {
      std::optional<Range> range = Range::of(&op);
      return range && range->where && formula.varies(range->where, loop);
    });
  }

  void chooseVectorLoop() {
    double bestGain = 0;
    // Lanes of a fold are combined after their loop, which must then be the innermost.
    for (unsigned loop : llvm::reverse(llvm::seq<unsigned>(schedule.loops.size()))) {
      bool isPossible = loop < outerCount ? !decidesInnerBounds(schedule.loops[loop])
                                          : loop + 1 == schedule.loops.size();
      if (double gain = isPossible ? describe(schedule.loops[loop]).gain(target) : 0;
          gain > bestGain)
        std::tie(bestGain, schedule.vector) = std::pair(gain, loop);
    }
    if (!schedule.vector)
      return;
    VectorLoop loop = describe(schedule.loops[*schedule.vector]);
    if (*schedule.vector >= outerCount)
      return chooseLanesOfSweeps(loop);
    loop.reduces = !formula.inner.empty();
    loop.isHeavy = llvm::any_of(formula.folds, [&](Operation *fold) { return isHeavy(fold); });
    loop.innerTrips = innerTrips;
    loop.slides = *schedule.vector > 0 && slidesAlong(schedule.loops[*schedule.vector - 1]);
    schedule.lanes = {loop.chooseLanes(target)};
    if (loop.goesOutside(target)) {
      std::swap(schedule.loops[*schedule.vector], schedule.loops[*schedule.vector - 1]);
      --*schedule.vector;
      reasonsOf(formula.op)
          .chose("its window slides over {0} channels at a time, since over all it would not fit "
                 "the L1 cache",
                 schedule.lanes.front());
    }
  }

  bool isHeavy(Operation *fold) const {
    return llvm::any_of(formula.partsOf(termsOf(fold), /*entersGuards=*/true), [&](Value part) {
      return isFunction(part.getDefiningOp()) && formula.varies(part, formula.inner);
    });
  }

  bool slidesAlong(const Dims &loop) const {
    return llvm::any_of(formula.allPlaces(), [&](const Place *place) {
      return llvm::any_of(place->indices, [&](AffineExpr index) {
        return index.isFunctionOfDim(loop.back()) && llvm::any_of(formula.inner, [&](unsigned dim) {
                 return index.isFunctionOfDim(dim);
               });
      });
    });
  }

  void explainVectors() const {
    Reasons why = reasonsOf(formula.op);
    if (!why)
      return;
    if (schedule.vector) {
      const Dims &loop = schedule.loops[*schedule.vector];
      why.chose(
          "its loop {0} of {1}, over dimension {2:$[, ]}, runs in {3} lanes, since most of its "
          "accesses are adjacent along that loop",
          *schedule.vector + 1, schedule.loops.size(), llvm::make_range(loop.begin(), loop.end()),
          schedule.lanes.front());
    } else if (schedule.loops.empty()) {
      why.declined("it gets no vectors, since it computes 1 element");
    } else {
      why.declined(
          "it gets no vectors, since none of its {0} loops both reaches adjacent elements and "
          "leaves the bounds of the others alone",
          schedule.loops.size());
    }
    if (parking)
      why.chose("its {0} waits in the result's buffer, since both a fold and the result need it",
                parking->value.getDefiningOp()->getName());
  }

  void chooseLanesOfSweeps(VectorLoop loop) {
    loop.reduces = loop.isSweep = true;
    schedule.prefetch = parking && loop.largestBytes > 8.0 * target.l2Bytes;
    for (Operation *fold : formula.folds) {
      loop.isHeavy = isHeavy(fold);
      schedule.lanes.push_back(loop.chooseLanes(target));
    }
    loop.reduces = false;
    if (llvm::any_of(llvm::seq(formula.op.getNumResults()),
                     [&](unsigned result) { return !formula.innerDimsOf(result).empty(); }))
      schedule.lanes.push_back(loop.chooseLanes(target));
  }

  const Formula &formula;
  const krnl::Target &target;
  unsigned outerCount;
  std::optional<Parking> parking;
  Schedule schedule;
  double innerTrips = 1;
  SmallVector<std::pair<Value, const Place *>> accesses;
};

} // namespace

Schedule chooseLoops(const Formula &formula, const krnl::Target &target) {
  SmallVector<Dims> loops = mergeDims(formula.outer, formula);
  if (std::optional<Schedule> transposition = chooseTransposition(formula, loops, target))
    return *transposition;
  // Threads do better to keep writing the parts that they will read.
  if (target.threads == 1)
    followTheSource(loops, formula);
  return LoopChooser(formula, std::move(loops), target).choose();
}

Schedule chooseTransformLoops(const Formula &formula, const krnl::Target &target) {
  return {.algorithm = Algorithm::Winograd,
          .parallel = isFormulaWorthThreads(formula, transformWork, target),
          .lanes = {target.vectorBytes / int64_t{sizeof(float)}}};
}

} // namespace stairwell::kernel
