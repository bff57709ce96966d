// A gather moves about one element a cycle. A square tile, loaded by rows and shuffled in
// registers, moves several. A tile that would reach past an edge starts earlier, and copies some
// elements again.

#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

/// The dimension that runs along the last axis of an element's buffer, and along no other.
std::optional<unsigned> denseDimensionOf(const Term &element) {
  ArrayRef<AffineExpr> indices = element.indices;
  auto last = indices.empty() ? nullptr : dyn_cast<AffineDimExpr>(indices.back());
  auto repeats = [&](AffineExpr index) { return index.isFunctionOfDim(last.getPosition()); };
  if (!last || llvm::any_of(indices.drop_back(), repeats))
    return std::nullopt;
  return last.getPosition();
}

/// Interleaving the upper half of the rows with the lower, once for each bit of their number, swaps
/// the bits of every element's row and column.
SmallVector<Value> transposed(ImplicitLocOpBuilder &builder, SmallVector<Value> rows) {
  int64_t side = std::ssize(rows);
  for (int64_t bit = 1; bit < side; bit *= 2) {
    SmallVector<Value> mixed;
    for (int64_t row = 0; row < side; ++row) {
      SmallVector<int64_t> lanes;
      for (int64_t lane = 0; lane < side; ++lane)
        lanes.push_back(row % 2 * side / 2 + lane / 2 + lane % 2 * side);
      mixed.push_back(
          vector::ShuffleOp::create(builder, rows[row / 2], rows[row / 2 + side / 2], lanes));
    }
    rows = mixed;
  }
  return rows;
}

} // namespace

Operation *lowerTransposition(Formula &formula, Lowering &lowering) {
  if (formula.result->kind != Term::Kind::Element)
    return nullptr;
  Type element = getElementTypeOrSelf(lowering.bufferType(formula.destination->tensor));
  krnl::Target target = krnl::Target::of(formula.destination->tensor.getDefiningOp());
  int64_t side = target.vectorBytes / elementBytes(element);
  std::optional<unsigned> read = denseDimensionOf(*formula.result);
  std::optional<unsigned> written = denseDimensionOf(*formula.destination);
  if (elementBytes(element) < 4 || !read || !written || read == written ||
      std::min(formula.extents[*read].extent(), formula.extents[*written].extent()) < side)
    return nullptr;

  // Tiles that copy the same elements stay in one thread.
  SmallVector<unsigned> order = llvm::filter_to_vector(
      formula.outer, [&](unsigned dimension) { return dimension != read && dimension != written; });
  size_t untiledCount = order.size();
  bool readIsLonger = formula.extents[*read].extent() > formula.extents[*written].extent();
  order.append({readIsLonger ? *read : *written, readIsLonger ? *written : *read});
  Shape counts;
  for (auto [position, dimension] : llvm::enumerate(order))
    counts.push_back(ceilDiv(formula.extents[dimension], position < untiledCount ? 1 : side));

  ImplicitLocOpBuilder &builder = lowering.builder;
  TermBuilder terms(formula, lowering);
  auto copyTile = [&](ValueRange tile) {
    DenseMap<unsigned, Value> corner;
    for (auto [position, dimension] : llvm::enumerate(order))
      corner[dimension] =
          position < untiledCount
              ? tile[position]
              : arith::MinUIOp::create(
                    builder,
                    arith::MulIOp::create(builder, tile[position], lowering.sizeValue(side)),
                    lowering.sizeValue(formula.extents[dimension] - side));
    auto indicesAt = [&](const Term *term, unsigned across, int64_t offset) {
      for (unsigned dimension : order)
        terms.setIndex(
            builder.getAffineDimExpr(dimension),
            builder.createOrFold<arith::AddIOp>(
                corner[dimension], lowering.sizeValue(dimension == across ? offset : 0)));
      return terms.indicesOf(term);
    };
    SmallVector<Value> rows;
    for (int64_t row = 0; row < side; ++row)
      rows.push_back(vector::LoadOp::create(builder, VectorType::get(side, element),
                                            terms.bufferOf(formula.result),
                                            indicesAt(formula.result, *written, row)));
    for (auto [row, value] : llvm::enumerate(transposed(builder, rows)))
      vector::StoreOp::create(builder, value, terms.bufferOf(formula.destination),
                              indicesAt(formula.destination, *read, row));
  };
  krnl::IterateOp nest =
      krnl::LoopNest(builder, builder.getLoc(), lowering.bounds(counts)).build(copyTile);
  size_t sharedCount = untiledCount + (formula.extents[order[untiledCount]].extent() % side == 0);
  if (target.threads > 1 && sharedCount > 0)
    krnl::Schedule(nest).parallel(SmallVector<Value>(nest.getLoops().take_front(sharedCount)));
  return nest;
}

} // namespace stairwell
