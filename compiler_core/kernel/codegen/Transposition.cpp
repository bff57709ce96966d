// A square tile is loaded by rows and shuffled in registers. A tile that would reach past an edge
// starts earlier, and copies some elements again.

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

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

void emitTransposition(FormulaCode &code) {
  ImplicitLocOpBuilder &builder = code.builder;
  const Formula &formula = code.formula;
  ArrayRef<Dims> loops = code.schedule.loops;
  ReadOp read = onlyReadOf(formula.op);
  const Place &from = formula.placeOf(read), &to = formula.resultPlace();
  int64_t side = code.schedule.tile.front();
  unsigned firstTiled = loops.size() - 2;

  Extents counts;
  for (unsigned loop : llvm::seq<unsigned>(loops.size()))
    counts.push_back(loop < firstTiled ? code.tripsOf(loop)
                                       : builder.getIndexAttr(llvm::divideCeil(
                                             formula.pointsOf(loops[loop]), side)));
  auto copyTile = [&](ValueRange tile) {
    SmallVector<Value> corner(tile);
    for (unsigned loop : {firstTiled, firstTiled + 1})
      corner[loop] = arith::MinUIOp::create(
          builder, arith::MulIOp::create(builder, tile[loop], code.index(side)),
          code.index(formula.pointsOf(loops[loop]) - side));
    // The rows of each place lie along the loop that is dense in the other.
    auto rowOf = [&](const Place &place, const Place &other, int64_t row) {
      const Dims *across = denseLoopOf(other, loops, formula);
      for (auto [loop, start] : llvm::enumerate(corner))
        code.setCounter(loop, builder.createOrFold<arith::AddIOp>(
                                  start, code.index(&loops[loop] == across ? row : 0)));
      return code.indicesOf(code.elementOf(place));
    };
    SmallVector<Value> rows;
    for (int64_t row = 0; row < side; ++row)
      rows.push_back(vector::LoadOp::create(builder, VectorType::get(side, read.getType()),
                                            code.elementOf(from).buffer, rowOf(from, to, row)));
    for (auto [row, value] : llvm::enumerate(transposed(builder, rows)))
      vector::StoreOp::create(builder, value, code.elementOf(to).buffer, rowOf(to, from, row));
  };
  krnl::Schedule::give(krnl::LoopNest(builder, builder.getLoc(), counts).build(copyTile),
                       code.schedule.parallel);
}

} // namespace stairwell::kernel
