#include "compiler_core/frontends/linalg/linalg_to_kernels/Nest.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace stairwell {

using kernel::Dims;
using kernel::Indices;

Nest::Nest(Location location, kernel::Extents extents, KnownTensors &known)
    : FormulaBuilder(location), extents(std::move(extents)), known(known),
      dims(this->extents.size(), getAffineConstantExpr(0)) {}

Indices Nest::loops() const {
  return llvm::map_to_vector<4>(llvm::seq<unsigned>(extents.size()), [&](unsigned loop) {
    return isOneInteger(extents[loop]) ? mlir::getAffineConstantExpr(0, context)
                                       : mlir::getAffineDimExpr(loop, context);
  });
}

Dims Nest::orderFor(ArrayRef<Access> accesses, ArrayRef<AffineExpr> result) const {
  Dims order;
  for (AffineExpr index : result)
    if (std::optional<unsigned> dim = kernel::plainDim(index))
      order.push_back(*dim);
  const Dims outer = order;
  for (AffineExpr loop : loops())
    if (kernel::plainDim(loop) && !llvm::is_contained(result, loop))
      order.push_back(*kernel::plainDim(loop));

  const Access *leader = nullptr;
  for (const Access &access : accesses) {
    if (!access.tensor ||
        !llvm::all_of(order, [&](unsigned dim) { return access.axisOf(dim) >= 0; }))
      continue;
    AffineExpr dense = access.denseIndex();
    if (!leader || (dense && !outer.empty() && dense.isFunctionOfDim(outer.back())))
      leader = &access;
  }
  if (leader)
    std::ranges::sort(order, {}, [&, before = order](unsigned dim) {
      return std::pair(leader->axisOf(dim), llvm::find(before, dim) - before.begin());
    });
  return order;
}

void Nest::begin(ArrayRef<unsigned> order) {
  for (unsigned loop : order)
    dims[loop] = addDim(extents[loop]);
}

kernel::Place Nest::placed(kernel::Place place) const {
  for (AffineExpr &index : place.indices)
    index = index.replaceDims(dims);
  return place;
}

Value Nest::scalar(OpFoldResult value) {
  return isa<Value>(value)
             ? cast<Value>(value)
             : arith::ConstantOp::create(*this, cast<TypedAttr>(cast<Attribute>(value)));
}

Value Nest::element(const Access &access) {
  return access.tensor ? read(access.tensor, placed(access.place)) : scalar(access.scalar);
}

SmallVector<Value> Nest::give(ArrayRef<Result> results, StringRef label, OpBuilder &outside) {
  // For each result, the axis at which each of its declared axes is stored.
  SmallVector<Dims> homes;
  for (const Result &result : results) {
    Indices declared = placed({result.indices}).indices, stored = declared;
    auto moving = llvm::filter_to_vector(declared, [](AffineExpr index) { return index != 0; });
    llvm::sort(moving, [](AffineExpr a, AffineExpr b) {
      return kernel::plainDim(a) < kernel::plainDim(b);
    });
    for (const AffineExpr *next = moving.begin(); AffineExpr &index : stored)
      index = index == 0 ? index : *next++;
    addResult(result.element, stored);
    Dims &home = homes.emplace_back();
    for (auto [axis, index] : llvm::enumerate(declared))
      home.push_back(index == 0 ? axis : llvm::find(stored, index) - stored.begin());
  }
  auto isResult = [&](Operation &op) {
    return llvm::any_of(
        results, [&](const Result &result) { return result.element.getDefiningOp() == &op; });
  };
  for (Operation &member : llvm::make_early_inc_range(llvm::reverse(*getBlock())))
    if (member.use_empty() && !isResult(member))
      member.erase();
  kernel::FormulaOp made = finish(outside, label);

  SmallVector<Value> tensors(made.getResults());
  for (auto [tensor, home, result] : llvm::zip(tensors, homes, results)) {
    if (!llvm::is_sorted(home)) {
      kernel::FormulaBuilder transpose(made.getLoc());
      kernel::Place from{Indices(home.size()), known.sizesOf(tensor)};
      Indices to;
      for (unsigned axis : home)
        to.push_back(from.indices[axis] = transpose.addAxis(from.sizes[axis]));
      transpose.addResult(transpose.read(tensor, from), to);
      tensor = transpose.finish(outside, "Transpose").getResult(0);
    }
    if (result.type && result.type != tensor.getType())
      tensor = tensor::CastOp::create(outside, made.getLoc(), result.type, tensor);
  }
  return tensors;
}

} // namespace stairwell
