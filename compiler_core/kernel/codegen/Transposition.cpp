// A square tile is loaded or computed by rows, and shuffled in registers. A tile that would reach
// past an edge starts earlier, and writes some elements again.

#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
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
  Transposition both = *Transposition::of(formula, loops);
  Value element = formula.op.getYielded().front();
  int64_t side = code.schedule.tile.front();
  unsigned firstTiled = loops.size() - 2;

  Extents counts;
  for (unsigned loop : llvm::seq<unsigned>(loops.size()))
    counts.push_back(loop < firstTiled ? code.tripsOf(loop)
                     : code.startOf(loop)
                         ? Value(arith::DivUIOp::create(builder, code.valueOf(code.tripsOf(loop)),
                                                        code.index(side)))
                         : OpFoldResult(builder.getIndexAttr(
                               llvm::divideCeil(formula.pointsOf(loops[loop]), side))));
  auto copyTile = [&](ValueRange tile) {
    SmallVector<Value> corner(tile);
    for (auto [loop, start] : llvm::enumerate(corner)) {
      if (loop >= firstTiled)
        start = arith::MulIOp::create(builder, start, code.index(side));
      if (loop >= firstTiled && !code.startOf(loop))
        start = arith::MinUIOp::create(builder, start,
                                       code.index(formula.pointsOf(loops[loop]) - side));
      start = code.counterAt(loop, start);
    }
    // `down` counts along the result's rows, and `along` along the operands'.
    auto at = [&](Value down, Value along) {
      FormulaCode there = code;
      for (auto [loop, start] : llvm::enumerate(corner))
        there.setCounter(loop, loop < firstTiled
                                   ? start
                                   : builder.createOrFold<arith::AddIOp>(
                                         start, &loops[loop] == both.to ? down : along));
      return there;
    };
    Value zero = code.index(0), computed;
    if (!read) {
      computed = memref::AllocaOp::create(builder, MemRefType::get({side, side}, element.getType()),
                                          builder.getI64IntegerAttr(64));
      auto computeElement = [&](ValueRange place) {
        memref::StoreOp::create(builder, at(place[0], place[1]).compute(element), computed, place);
      };
      krnl::Schedule::give(
          krnl::LoopNest(builder, builder.getLoc(), Extents(2, builder.getIndexAttr(side)))
              .build(computeElement),
          0, 0, 1, side);
    }
    auto type = VectorType::get(side, element.getType());
    SmallVector<Value> rows;
    for (int64_t row = 0; row < side; ++row) {
      const FormulaCode::Element *source = read ? &code.elementOf(formula.placeOf(read)) : nullptr;
      rows.push_back(source ? vector::LoadOp::create(builder, type, source->buffer,
                                                     at(code.index(row), zero).indicesOf(*source))
                            : vector::LoadOp::create(builder, type, computed,
                                                     ValueRange{code.index(row), zero}));
    }
    const FormulaCode::Element &result = code.elementOf(formula.resultPlace());
    for (auto [row, value] : llvm::enumerate(transposed(builder, rows)))
      vector::StoreOp::create(builder, value, result.buffer,
                              at(zero, code.index(row)).indicesOf(result));
  };
  krnl::Schedule::give(krnl::LoopNest(builder, builder.getLoc(), counts).build(copyTile),
                       code.schedule.parallel);
}

} // namespace stairwell::kernel
