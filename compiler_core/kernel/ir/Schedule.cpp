#include "compiler_core/kernel/ir/Schedule.h"

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

#include "compiler_core/kernel/ir/ScheduleEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler_core/kernel/ir/ScheduleAttrs.cpp.inc"

namespace stairwell::kernel {
namespace {

constexpr int64_t mostLanes = 4096;
constexpr int64_t mostTileRows = 64, mostTileColumns = 256, mostTransposedLanes = 64;

/// Each dimension must be in one loop, with those that are folded and stored just as it is.
llvm::Error checkGrouping(ArrayRef<Dims> loops, const Formula &formula) {
  Dims all;
  for (const Dims &loop : loops)
    all.append(loop);
  llvm::sort(all);
  if (!llvm::equal(all, llvm::seq<unsigned>(formula.extents.size())))
    return badInput("its loops must hold each of the {0} dimensions once", formula.extents.size());

  SmallVector<Dims> sweeps{formula.outer};
  for (Operation &op : formula.op.getBody())
    if (std::optional<Range> range = Range::of(&op))
      sweeps.push_back(range->dims);
  for (unsigned result : llvm::seq(formula.op.getNumResults()))
    sweeps.push_back(formula.innerDimsOf(result));
  for (const Dims &loop : loops)
    for (const Dims &sweep : sweeps)
      if (!llvm::all_equal(
              llvm::map_range(loop, [&](unsigned dim) { return llvm::is_contained(sweep, dim); })))
        return badInput("dimensions {0:$[, ]} are not folded alike, so they cannot be one loop",
                        llvm::make_range(loop.begin(), loop.end()));
  auto isOuter = [&](const Dims &loop) { return llvm::is_contained(formula.outer, loop.front()); };
  if (!std::ranges::is_partitioned(loops, isOuter))
    return badInput("the loops of its folds must come last");
  return llvm::Error::success();
}

llvm::Error checkLoops(const Schedule &schedule, const Formula &formula) {
  ArrayRef<Dims> loops = schedule.loops;
  if (llvm::Error error = checkGrouping(loops, formula))
    return error;
  auto isOuter = [&](size_t loop) {
    return loop < loops.size() && llvm::is_contained(formula.outer, loops[loop].front());
  };
  if (schedule.parallel > 0 && !isOuter(schedule.parallel - 1))
    return badInput("threads can share only loops that nothing is folded over");
  if (schedule.chunk > 0 && schedule.parallel == 0)
    return badInput("a chunk is a part of the last parallel loop, and it has none");
  if (schedule.vector.has_value() == schedule.lanes.empty() || schedule.vector >= loops.size())
    return badInput("vectors need both one of its {0} loops and a number of lanes", loops.size());
  if (schedule.vector && *schedule.vector + (schedule.chunk > 0) < schedule.parallel)
    return badInput("threads can share the vector loop only in chunks, and no loop inside it");
  if (schedule.vector && !isOuter(*schedule.vector) && *schedule.vector + 1 != loops.size())
    return badInput("of the loops that are folded, only the last can run in vectors");
  if (schedule.park && !Parking::find(formula))
    return badInput("it has no costly value to park, which both a fold and the result need");
  return llvm::Error::success();
}

llvm::Error checkTransposition(const Schedule &schedule, const Formula &formula) {
  if (formula.op.getYielded().front().getType().getIntOrFloatBitWidth() < 32)
    return badInput("only elements of 32 bits or more can be transposed in registers");
  ArrayRef<Dims> loops = schedule.loops;
  if (llvm::Error error = checkGrouping(loops, formula))
    return error;
  if (schedule.tile.size() != 1 || !llvm::isPowerOf2_64(schedule.tile[0]) ||
      schedule.tile[0] > mostTransposedLanes)
    return badInput("its tile must be one power of two, up to {0}", mostTransposedLanes);
  int64_t side = schedule.tile[0];
  std::optional<Transposition> both = Transposition::of(formula, loops);
  if (!both || std::min(both->from, both->to) != loops.end() - 2 ||
      std::min(formula.pointsOf(*both->from), formula.pointsOf(*both->to)) < side)
    return badInput("its last two loops must be those along the last axes of its operand and its "
                    "result, and each at least {0} long",
                    side);
  bool tilesOverlap = formula.pointsOf(loops.end()[-2]) % side != 0;
  if (schedule.parallel > std::ssize(loops) - 1 - tilesOverlap)
    return badInput("threads cannot share its last loop, nor one whose tiles overlap");
  return llvm::Error::success();
}

llvm::Error checkProduct(const Schedule &schedule, const Formula &formula) {
  llvm::Expected<Product> product = Product::of(formula);
  if (!product)
    return product.takeError();
  if (schedule.algorithm == Algorithm::Winograd) {
    if (!Convolution3x3::of(*product, formula))
      return badInput("Winograd's algorithm needs a 3x3 convolution of f32 with steps of 1");
    if (schedule.tile.size() != 1 || (schedule.tile[0] != 2 && schedule.tile[0] != 4))
      return badInput("Winograd's tile must be [2] or [4]");
    return llvm::Error::success();
  }
  const Microkernel *microkernel = Microkernel::named(schedule.microkernel);
  if (!microkernel || !product->fits(*microkernel))
    return badInput("there is no microkernel '{0}' for the types of its dot", schedule.microkernel);
  if (schedule.tile.size() != 2 || schedule.tile[0] > mostTileRows ||
      schedule.tile[1] > mostTileColumns)
    return badInput("its tile must be [rows, columns], up to [{0}, {1}]", mostTileRows,
                    mostTileColumns);
  if (product->panelWidth && product->panelWidth != schedule.tile[1])
    return badInput("its weights are packed for tiles of {0} columns already", product->panelWidth);
  return llvm::Error::success();
}

llvm::Error checkAttention(const Schedule &schedule, const Formula &formula) {
  if (llvm::Error error = Attention::of(formula).takeError())
    return error;
  ArrayRef<int64_t> tile = schedule.tile;
  if (tile.size() != 3 || tile[0] > mostTileRows || tile[1] > mostTileColumns ||
      tile[2] > mostTileRows)
    return badInput("its tile must be [keys, queries, columns], up to [{0}, {1}, {0}]",
                    mostTileRows, mostTileColumns);
  if (schedule.block < 1 || schedule.block > mostKeysInBlock || schedule.lanes.size() != 1)
    return badInput("it needs a block of 1 to {0} keys, and a number of lanes", mostKeysInBlock);
  return llvm::Error::success();
}

} // namespace

void KernelDialect::addScheduleAttribute() { addAttributes<ScheduleAttr>(); }

LogicalResult ScheduleAttr::verify(function_ref<InFlightDiagnostic()> emitError, Algorithm,
                                   StringAttr, DenseI64ArrayAttr tile, ArrayAttr loops,
                                   int64_t parallel, int64_t chunk, int64_t vector,
                                   DenseI64ArrayAttr lanes, int64_t block, bool, bool, bool) {
  auto isNumber = [](Attribute dim) {
    return isa<IntegerAttr>(dim) && cast<IntegerAttr>(dim).getValue().isIntN(16);
  };
  auto isLoop = [&](Attribute loop) {
    auto dims = dyn_cast<ArrayAttr>(loop);
    return dims && !dims.empty() && llvm::all_of(dims, isNumber);
  };
  if (loops && !llvm::all_of(loops, isLoop))
    return emitError() << "each loop must be a list of the numbers of dimensions";
  if (!llvm::isUInt<16>(parallel) || !llvm::isUInt<16>(vector + 1) || !llvm::isUInt<31>(chunk) ||
      !llvm::isUInt<31>(block) ||
      (tile && llvm::any_of(tile.asArrayRef(), [](int64_t size) { return size < 1; })))
    return emitError() << "a count in the schedule is negative or far too large, or a tile empty";
  if (lanes && llvm::any_of(lanes.asArrayRef(), [](int64_t count) {
        return count < 1 || count > mostLanes || !llvm::isPowerOf2_64(count);
      }))
    return emitError() << "each number of lanes must be a power of two, up to " << mostLanes;
  return success();
}

Schedule Schedule::of(ScheduleAttr attribute) {
  Schedule schedule{.algorithm = attribute.getAlgorithm(),
                    .parallel = attribute.getParallel(),
                    .chunk = attribute.getChunk(),
                    .block = attribute.getBlock(),
                    .prefetch = attribute.getPrefetch(),
                    .park = attribute.getPark(),
                    .singleRow = attribute.getSingleRow()};
  if (StringAttr name = attribute.getMicrokernel())
    schedule.microkernel = name.str();
  if (DenseI64ArrayAttr tile = attribute.getTile())
    llvm::append_range(schedule.tile, tile.asArrayRef());
  if (DenseI64ArrayAttr lanes = attribute.getLanes())
    llvm::append_range(schedule.lanes, lanes.asArrayRef());
  if (attribute.getVector() >= 0)
    schedule.vector = attribute.getVector();
  if (ArrayAttr loops = attribute.getLoops())
    for (ArrayAttr loop : loops.getAsRange<ArrayAttr>())
      schedule.loops.push_back(
          llvm::map_to_vector<4>(loop.getAsValueRange<IntegerAttr>(),
                                 [](const APInt &dim) -> unsigned { return dim.getZExtValue(); }));
  return schedule;
}

ScheduleAttr Schedule::toAttr(MLIRContext *context) const {
  Builder builder(context);
  auto counts = [&](ArrayRef<int64_t> values) {
    return values.empty() ? nullptr : builder.getDenseI64ArrayAttr(values);
  };
  SmallVector<Attribute> groups;
  for (const Dims &loop : loops)
    groups.push_back(builder.getI64ArrayAttr(llvm::to_vector_of<int64_t>(loop)));
  return ScheduleAttr::get(
      context, algorithm, microkernel.empty() ? nullptr : builder.getStringAttr(microkernel),
      counts(tile), groups.empty() ? nullptr : builder.getArrayAttr(groups), parallel, chunk,
      vector ? int64_t{*vector} : -1, counts(lanes), block, prefetch, park, singleRow);
}

void Schedule::startLoopAt(unsigned dim) {
  Dims *loop = llvm::find_if(loops, [&](const Dims &own) { return llvm::is_contained(own, dim); });
  if (loop->front() == dim)
    return;
  const unsigned position = loop - loops.begin();
  const Dims rest(llvm::find(*loop, dim), loop->end());
  loop->pop_back_n(rest.size());
  loops.insert(loop + 1, rest);
  if (algorithm == Algorithm::Loops && parallel > position)
    ++parallel;
  if (vector >= position)
    ++*vector;
}

llvm::Error Schedule::checkFor(const Formula &formula) const {
  if (formula.winograd)
    return algorithm == Algorithm::Winograd
               ? llvm::Error::success()
               : badInput("a transform of Winograd's has no other algorithm");
  if (algorithm == Algorithm::Loops)
    return checkLoops(*this, formula);
  if (algorithm == Algorithm::Attention)
    return checkAttention(*this, formula);
  return algorithm == Algorithm::Transpose ? checkTransposition(*this, formula)
                                           : checkProduct(*this, formula);
}

// Folding its body may have made a fold needless, and so one of its dimensions.
LogicalResult FormulaOp::canonicalize(FormulaOp op, PatternRewriter &rewriter) {
  const Formula formula(op);
  Extents extents = formula.extents;
  for (unsigned dim : formula.outer)
    if (!formula.resultPlace().uses(dim) && !formula.winograd && !isOneInteger(extents[dim]))
      extents[dim] = rewriter.getIndexAttr(1);
  if (extents == formula.extents &&
      (!op.getScheduleAttr() ||
       !llvm::errorToBool(Schedule::of(op.getScheduleAttr()).checkFor(formula))))
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    const auto sizes = decomposeMixedValues(extents);
    op.setStaticExtents(sizes.first);
    op.getDynamicExtentsMutable().assign(sizes.second);
    op.removeScheduleAttr();
  });
  return success();
}

std::optional<Transposition> Transposition::of(const Formula &formula, ArrayRef<Dims> loops) {
  auto denseLoopOf = [&](const Place &place) {
    const Dims *dense = llvm::find_if(loops, [&](const Dims &loop) {
      auto axes = contiguousAxes(place, loop, formula);
      return axes && axes->second + 1 == place.indices.size();
    });
    return dense == loops.end() ? nullptr : dense;
  };
  Transposition both{nullptr, denseLoopOf(formula.resultPlace())};
  if (!both.to || !formula.inner.empty() || formula.winograd || formula.op.getNumResults() != 1)
    return std::nullopt;
  auto reads = formula.op.getBody().getOps<ReadOp>();
  for (ReadOp read : reads)
    if (const Dims *dense = denseLoopOf(formula.placeOf(read));
        !both.from && dense != both.to && formula.varies(read, *both.to))
      both.from = dense;
  auto goesAcross = [&](ReadOp read) {
    return formula.varies(read, *both.from) && denseLoopOf(formula.placeOf(read)) != both.from;
  };
  return both.from && llvm::none_of(reads, goesAcross) ? std::optional(both) : std::nullopt;
}

ReadOp onlyReadOf(FormulaOp formula) {
  if (formula.getNumResults() != 1 || !llvm::hasNItems(formula.getBody(), 2))
    return nullptr;
  return formula.getYielded().front().getDefiningOp<ReadOp>();
}

} // namespace stairwell::kernel
