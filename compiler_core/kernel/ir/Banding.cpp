#include "compiler_core/kernel/ir/Banding.h"

#include "compiler_core/kernel/ir/Housing.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/ir/WinogradGuard.h"
#include "compiler_core/support/ir/RowView.h"

#include <numeric>

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// A larger divisor of the rows is not worth the heights of band that it would rule out.
constexpr int64_t largestUnit = 8;

/// The fewest rows after which the reads repeat their pattern, as those of an upsampling do.
int64_t unitOf(unsigned dim, const Formula &formula) {
  for (int64_t unit : llvm::seq_inclusive<int64_t>(1, largestUnit))
    if (llvm::all_of(formula.op.getBody().getOps<ReadOp>(), [&](ReadOp read) {
          return llvm::all_of(formula.placeOf(read).indices, [&](AffineExpr index) {
            return strideOf(index, dim, unit).has_value();
          });
        }))
      return unit;
  return 1;
}

/// Over the first unit of rows.
std::optional<int64_t> boundOf(AffineExpr index, bool isUpper, const Banding &banding,
                               const Formula &formula) {
  Builder builder(index.getContext());
  SmallVector<int64_t> bounds;
  for (int64_t row : llvm::seq(banding.unit)) {
    const std::optional<int64_t> bound = formula.boundOf(
        index.replace(builder.getAffineDimExpr(banding.dim), builder.getAffineConstantExpr(row)),
        isUpper);
    if (!bound)
      return std::nullopt;
    bounds.push_back(*bound);
  }
  return isUpper ? *llvm::max_element(bounds) : *llvm::min_element(bounds);
}

Banding::Reach reachOf(ReadOp read, const Banding &banding, const Formula &formula) {
  for (auto [axis, index] : llvm::enumerate(formula.placeOf(read).indices)) {
    const int64_t step = strideOf(index, banding.dim, banding.unit).value_or(0);
    if (step <= 0)
      continue;
    const std::optional<int64_t> least = boundOf(index, /*isUpper=*/false, banding, formula);
    const std::optional<int64_t> most = boundOf(index, /*isUpper=*/true, banding, formula);
    if (least && most)
      return {read.getTensor(), axis, step, *least, *most + 1 - step};
  }
  return {read.getTensor()};
}

void lookThroughViews(Banding::Reach &reach) {
  while (isRowView(reach.tensor.getDefiningOp())) {
    reach.tensor = reach.tensor.getDefiningOp()->getOperand(0);
    if (reach.axis == cast<ShapedType>(reach.tensor.getType()).getRank() - 1)
      reach.axis.reset();
  }
}

/// A row of tiles reads two rows of the image more than it gives.
template <typename Op>
Banding::Reach patchesOf(Value image, Op op) {
  return {image, 1, static_cast<int64_t>(op.getTile()), -op.getPads()[0], 2 - op.getPads()[0]};
}

void addReaches(Banding &banding, const Formula &formula) {
  if (auto input = dyn_cast_if_present<WinogradInputOp>(formula.winograd))
    banding.reaches.push_back(patchesOf(input.getSource(), input));
  if (auto output = dyn_cast_if_present<WinogradOutputOp>(formula.winograd)) {
    banding.unit = output.getTile();
    banding.reaches.push_back({output.getSource(), 2, 1});
    for (auto [part, tensor] : llvm::enumerate(output.getGuard()))
      banding.reaches.push_back(part == Image ? patchesOf(tensor, output)
                                : part == Magnitudes || part == Squares
                                    ? Banding::Reach{tensor, 1, banding.unit}
                                    : Banding::Reach{tensor});
  }
  for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
    banding.reaches.push_back(reachOf(read, banding, formula));
  for (GatherOp gather : formula.op.getBody().getOps<GatherOp>())
    banding.reaches.push_back({gather.getTensor()});
  llvm::for_each(banding.reaches, lookThroughViews);
}

/// Its tiles in registers must not straddle two bands.
bool suitsTransposition(const Schedule &schedule, unsigned dim, const Formula &formula) {
  const Dims *loop =
      llvm::find_if(schedule.loops, [&](const Dims &own) { return own.front() == dim; });
  return loop != schedule.loops.end() &&
         (loop < schedule.loops.end() - 2 ||
          formula.pointsOf(ArrayRef(*loop).drop_front()) % schedule.tile[0] == 0);
}

Dims possibleDims(const Formula &formula) {
  if (!formula.op.getScheduleAttr())
    return {};
  const Schedule schedule = Schedule::of(formula.op.getScheduleAttr());
  if (formula.winograd)
    return {isa<WinogradInputOp>(formula.winograd) ? 2U : 1U};
  Dims dims = formula.outer;
  if (schedule.isProduct()) {
    const Product product = llvm::cantFail(Product::of(formula));
    llvm::erase(dims, product.column);
    return product.panelWidth ? dims : Dims();
  }
  if (schedule.algorithm == Algorithm::Transpose)
    return llvm::filter_to_vector<4>(
        dims, [&](unsigned dim) { return suitsTransposition(schedule, dim, formula); });
  return schedule.algorithm == Algorithm::Loops ? dims : Dims();
}

} // namespace

bool isRowView(Operation *op) {
  if (!op || !op->hasTrait<RowView>())
    return false;
  auto from = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  auto to = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  return from && to && to.getRank() > 0 && from.getRank() == to.getRank() &&
         ShapedType::isStatic(to.getShape().back()) &&
         from.getShape().drop_back() == to.getShape().drop_back();
}

FormulaOp soleWriterOf(Value part) {
  auto writer = part.getDefiningOp<FormulaOp>();
  return writer && writer.getNumResults() == 1 && part.hasOneUse() && followsAnyStrides(writer)
             ? writer
             : nullptr;
}

SmallVector<Banding, 0> Banding::allOf(AssembleOp join) {
  if (join.getFill() || join.getType().getNumElements() == 0)
    return {};
  // Its writers must not run ahead of it to fill their units.
  SmallVector<int64_t> units(join.getType().getRank(), 1);
  for (Value part : join.getParts())
    if (FormulaOp writer = soleWriterOf(part))
      for (const Banding &own : allOf(Formula(writer)))
        units[own.axes[0]] = std::lcm(units[own.axes[0]], own.unit);
  SmallVector<Banding, 0> all;
  for (auto [position, extent, unit] : llvm::enumerate(join.getType().getShape(), units)) {
    const unsigned axis = position;
    if (axis == join.getAt()[0] || extent < 2)
      continue;
    Banding &banding = all.emplace_back(Banding{axis, extent, unit, {axis}});
    for (Value part : join.getParts())
      lookThroughViews(banding.reaches.emplace_back(Reach{part, axis, unit}));
  }
  return all;
}

SmallVector<Banding, 0> Banding::allOf(const Formula &formula) {
  SmallVector<Banding, 0> all;
  for (unsigned dim : possibleDims(formula)) {
    Banding banding{.dim = dim, .extent = formula.pointsOf(dim), .unit = unitOf(dim, formula)};
    for (unsigned result : llvm::seq(formula.op.getNumResults())) {
      const Indices &indices = formula.resultPlace(result).indices;
      const AffineExpr *own = llvm::find(indices, getAffineDimExpr(dim, formula.op.getContext()));
      if (own != indices.end() &&
          cast<ShapedType>(formula.op.getType(result)).getDimSize(own - indices.begin()) ==
              banding.extent)
        banding.axes.push_back(own - indices.begin());
    }
    if (banding.extent < 2 || banding.axes.size() != formula.op.getNumResults())
      continue;
    addReaches(banding, formula);
    all.push_back(std::move(banding));
  }
  return all;
}

} // namespace stairwell::kernel
