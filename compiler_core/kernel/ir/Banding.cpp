#include "compiler_core/kernel/ir/Banding.h"

#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/ir/WinogradGuard.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

Banding::Reach reachOf(ReadOp read, const Banding &banding, const Formula &formula) {
  const AffineExpr zero = getAffineConstantExpr(0, read.getContext());
  for (auto [axis, index] : llvm::enumerate(formula.placeOf(read).indices)) {
    const int64_t stride = strideOf(index, banding.dim).value_or(0);
    auto isLinearIn = [&](unsigned dim) { return strideOf(index, dim).has_value(); };
    if (stride <= 0 || !llvm::all_of(llvm::seq<unsigned>(formula.extents.size()), isLinearIn))
      continue;
    const AffineExpr rest = index.replace(getAffineDimExpr(banding.dim, read.getContext()), zero);
    const std::optional<int64_t> least = formula.boundOf(rest, /*isUpper=*/false);
    const std::optional<int64_t> most = formula.boundOf(rest, /*isUpper=*/true);
    if (least && most)
      return {read.getTensor(), axis, stride * banding.unit, *least, *most + 1 - stride};
  }
  return {read.getTensor()};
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

SmallVector<Banding, 0> Banding::allOf(const Formula &formula) {
  SmallVector<Banding, 0> all;
  for (unsigned dim : possibleDims(formula)) {
    Banding banding{.dim = dim, .extent = formula.pointsOf(dim)};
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
