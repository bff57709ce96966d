#include "compiler_core/kernel/codegen/TileGuard.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

using Line = Winograd::Line<FusibleFloat>;

/// Transforms each column of a square, and returns the rows.
std::array<Line, 6> transformColumns(int64_t side, function_ref<Line(const Line &)> transform,
                                     function_ref<FusibleFloat(int64_t, int64_t)> element) {
  std::array<Line, 6> rows;
  for (int64_t column = 0; column < side; ++column) {
    Line line;
    for (int64_t row = 0; row < side; ++row)
      line[row] = element(row, column);
    for (auto [row, number] : llvm::zip(rows, transform(line)))
      row[column] = number;
  }
  return rows;
}

/// The nests over a transformed tensor, [points, batch, tile rows, tile columns, channels].
class TileLoops {
public:
  /// The rows of tiles start at `firstRow`, unless that is null.
  TileLoops(FormulaCode &code, Extents sizes, Value firstRow)
      : code(code), sizes(std::move(sizes)), firstRow(firstRow) {}

  /// `body` gets the batch, the tile's row and its column.
  void forEachTile(function_ref<void(ValueRange)> body) {
    krnl::LoopNest nest(code.builder, code.builder.getLoc(), ArrayRef(sizes).slice(1, 3));
    nest.build([&](ValueRange at) {
      body({at[0], firstRow ? arith::AddIOp::create(code.builder, at[1], firstRow) : at[1], at[2]});
    });
    krnl::Schedule::give(nest.get(), code.schedule.parallel > 0 ? 3 : 0);
  }

  void forEachChannel(function_ref<void(Value)> body) {
    krnl::LoopNest nest(code.builder, code.builder.getLoc(), sizes.back());
    nest.build([&](ValueRange channel) { body(channel[0]); });
    if (!code.schedule.lanes.empty())
      krnl::Schedule::give(nest.get(), 0, 0, 0, code.schedule.lanes.front());
  }

private:
  FormulaCode &code;
  Extents sizes;
  Value firstRow;
};

template <typename Op>
Winograd algorithmOf(Op op) {
  return {static_cast<int64_t>(op.getTile()), op.getPoints()[0], op.getPoints()[1]};
}

} // namespace

void emitWinogradInput(WinogradInputOp op, FormulaCode &code) {
  Winograd algorithm = algorithmOf(op);
  int64_t side = algorithm.side();
  ImplicitLocOpBuilder &builder = code.builder;
  const FormulaCode::Operand image = code.operandOf(op.getSource());
  std::array<Value, 2> lastCells;
  for (auto [axis, last] : llvm::enumerate(lastCells)) {
    last = builder.createOrFold<arith::SubIOp>(code.valueOf(image.sizes[axis + 1]), code.index(1));
    Value hasCells =
        builder.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::sge, last, code.index(0));
    if (!matchPattern(hasCells, m_One()))
      krnl::RequireOp::create(builder, hasCells,
                              builder.getStringAttr("a convolution's image is empty"));
  }
  auto transform = [&](const Line &line) { return algorithm.input(line); };

  TileLoops loops(
      code,
      llvm::map_to_vector<4>(llvm::seq(5u), [&](unsigned loop) { return code.tripsOf(loop); }),
      code.startOf(2));
  loops.forEachTile([&](ValueRange at) {
    // A cell in the padding reads the nearest cell of the image in its place, and drops it.
    std::array<SmallVector<Value>, 2> cells, isInside;
    for (auto [axis, last] : llvm::enumerate(lastCells))
      for (int64_t offset = 0; offset < side; ++offset) {
        Value cell = cellOf(code, at[axis + 1], algorithm.tile, offset - op.getPads()[axis]);
        cells[axis].push_back(arith::MinUIOp::create(
            builder, arith::MaxSIOp::create(builder, cell, code.index(0)), last));
        isInside[axis].push_back(
            arith::CmpIOp::create(builder, arith::CmpIPredicate::ule, cell, last));
      }
    Value zero = arith::ConstantOp::create(builder, builder.getF32FloatAttr(0));

    loops.forEachChannel([&](Value channel) {
      auto element = [&](int64_t row, int64_t column) -> FusibleFloat {
        Value loaded = code.load(image, {at[0], cells[0][row], cells[1][column], channel});
        Value exists = arith::AndIOp::create(builder, isInside[0][row], isInside[1][column]);
        return {&builder, arith::SelectOp::create(builder, exists, loaded, zero)};
      };
      for (auto [loop, counter] : llvm::enumerate(std::array{at[0], at[1], at[2], channel}))
        code.setCounter(loop + 1, counter);
      std::array<Line, 6> rows = transformColumns(side, transform, element);
      for (int64_t row = 0; row < side; ++row) {
        Line line = transform(rows[row]);
        for (int64_t column = 0; column < side; ++column) {
          code.setCounter(0, code.index(row * side + column));
          code.storeResults(op, line[column].value);
        }
      }
    });
  });
}

void emitWinogradOutput(WinogradOutputOp op, FormulaCode &code) {
  ImplicitLocOpBuilder &builder = code.builder;
  Winograd algorithm = algorithmOf(op);
  int64_t tile = algorithm.tile, side = algorithm.side();
  const FormulaCode::Operand tiles = code.operandOf(op.getSource());
  auto transform = [&](const Line &line) { return algorithm.output(line); };
  std::optional<GuardOperands> guardOperands;
  if (!op.getGuard().empty())
    guardOperands.emplace(op, code);

  Extents sizes(tiles.sizes.begin(), tiles.sizes.end());
  Value firstRow = code.startOf(1);
  if (firstRow) {
    firstRow = arith::DivUIOp::create(builder, firstRow, code.index(tile));
    Value filled =
        arith::AddIOp::create(builder, code.valueOf(code.tripsOf(1)), code.index(tile - 1));
    sizes[2] = Value(arith::DivUIOp::create(builder, filled, code.index(tile)));
  }
  TileLoops loops(code, sizes, firstRow);
  loops.forEachTile([&](ValueRange at) {
    auto ifInside = [&](unsigned axis, int64_t offset, function_ref<void()> body) {
      Value cell = cellOf(code, at[axis], tile, offset);
      code.setCounter(axis, cell);
      std::optional<int64_t> size = getConstantIntValue(code.extentOf(axis));
      if (offset <= (size ? (*size - 1) % tile : 0))
        return body();
      Value exists = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, cell,
                                           code.valueOf(code.extentOf(axis)));
      scf::IfOp::create(builder, exists, [&](OpBuilder &, Location) {
        body();
        scf::YieldOp::create(builder);
      });
    };
    std::optional<TileGuard> guard;
    if (guardOperands)
      guard.emplace(*guardOperands, algorithm, at, code);

    loops.forEachChannel([&](Value filter) {
      code.setCounter(0, at[0]);
      code.setCounter(3, filter);
      SmallVector<FusibleFloat, 36> products(side * side);
      std::array<Line, 6> rows =
          transformColumns(side, transform, [&](int64_t row, int64_t column) {
            int64_t point = row * side + column;
            return products[point] = {&builder, code.load(tiles, {code.index(point), at[0], at[1],
                                                                  at[2], filter})};
          });
      if (guard)
        guard->beginFilter(filter, products);
      for (int64_t row = 0; row < tile; ++row) {
        Line line = transform(rows[row]);
        for (int64_t column = 0; guard && column < tile; ++column)
          guard->check(row, column, line[column]);
        ifInside(1, row, [&] {
          for (int64_t column = 0; column < tile; ++column)
            ifInside(2, column, [&] { code.storeResults(op, line[column].value); });
        });
      }
      if (guard)
        guard->replaceDoubtful([&](Value row, Value column, Value sum) {
          code.setCounter(1, row);
          code.setCounter(2, column);
          code.storeResults(op, sum);
        });
    });
  });
}

} // namespace stairwell::kernel
