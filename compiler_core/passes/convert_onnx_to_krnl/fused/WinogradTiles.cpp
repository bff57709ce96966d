#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TileGuard.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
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

/// The nests over a transformed tensor. Its tiles and channels are independent, which
/// `schedule-loops` could not tell from their indices.
class TileLoops {
public:
  TileLoops(Operation *op, Value tiles, Lowering &lowering)
      : builder(lowering.builder), target(krnl::Target::of(op)),
        bounds(lowering.bounds(lowering.shapeOf(tiles))) {}

  /// `body` gets the batch, the tile's row and its column.
  Operation *forEachTile(function_ref<void(ValueRange)> body) {
    krnl::IterateOp nest =
        krnl::LoopNest(builder, builder.getLoc(), ArrayRef(bounds).slice(1, 3)).build(body);
    krnl::Schedule schedule(nest);
    if (target.threads > 1)
      schedule.parallel({schedule.loop(0), schedule.loop(1), schedule.loop(2)});
    return nest;
  }

  void forEachChannel(function_ref<void(Value)> body) {
    krnl::Schedule schedule(
        krnl::LoopNest(builder, builder.getLoc(), bounds.back()).build([&](ValueRange channel) {
          body(channel[0]);
        }));
    schedule.vectorize(schedule.loop(0), target.vectorBytes / sizeof(float));
  }

private:
  ImplicitLocOpBuilder &builder;
  krnl::Target target;
  SmallVector<OpFoldResult> bounds;
};

} // namespace

Operation *lowerWinogradInput(Operation *generic, Lowering &lowering) {
  auto op = cast<WinogradInputOp>(generic);
  Winograd algorithm = winogradOf(op);
  int64_t side = algorithm.side();
  ImplicitLocOpBuilder &builder = lowering.builder;
  SmallVector<int64_t> pads = integersAttribute(op, "pads");
  Value image = lowering.buffer(op.getX());
  Value patches = lowering.allocate(op.getOutput());
  auto transform = [&](const Line &line) { return algorithm.input(line); };
  TileLoops loops(op, op.getOutput(), lowering);
  return loops.forEachTile([&](ValueRange at) {
    // A cell in the padding reads a cell of the image in its place, and drops it.
    std::array<SmallVector<Value>, 2> cells, isInside;
    for (unsigned axis : {0, 1})
      for (int64_t offset = 0; offset < side; ++offset) {
        Value cell = cellOf(lowering, at[axis + 1], algorithm.tile, offset - pads[axis]);
        Value last = lowering.sizeValue(lowering.shapeOf(op.getX())[axis + 1] - 1);
        cells[axis].push_back(arith::MinUIOp::create(builder, cell, last));
        isInside[axis].push_back(
            arith::CmpIOp::create(builder, arith::CmpIPredicate::ule, cell, last));
      }
    Value zero =
        arith::ConstantOp::create(builder, builder.getZeroAttr(getElementTypeOrSelf(image)));
    loops.forEachChannel([&](Value channel) {
      auto element = [&](int64_t row, int64_t column) -> FusibleFloat {
        Value loaded = memref::LoadOp::create(
            builder, image, ValueRange{at[0], cells[0][row], cells[1][column], channel});
        Value exists = arith::AndIOp::create(builder, isInside[0][row], isInside[1][column]);
        return {&builder, arith::SelectOp::create(builder, exists, loaded, zero)};
      };
      std::array<Line, 6> rows = transformColumns(side, transform, element);
      for (int64_t row = 0; row < side; ++row) {
        Line line = transform(rows[row]);
        for (int64_t column = 0; column < side; ++column)
          memref::StoreOp::create(
              builder, line[column].value, patches,
              ValueRange{lowering.sizeValue(row * side + column), at[0], at[1], at[2], channel});
      }
    });
  });
}

Operation *lowerWinogradOutput(Formula &formula, Lowering &lowering) {
  auto op = formula.given->tensor.getDefiningOp<WinogradOutputOp>();
  ImplicitLocOpBuilder &builder = lowering.builder;
  Winograd algorithm = winogradOf(op);
  int64_t tile = algorithm.tile, side = algorithm.side();
  ArrayRef<Size> shape = lowering.shapeOf(op.getOutput());
  const Indices &output = formula.given->indices;
  Value tiles = lowering.buffer(op.getTiles());
  auto transform = [&](const Line &line) { return algorithm.output(line); };
  TermBuilder terms(formula, lowering);
  TileLoops loops(op, op.getTiles(), lowering);
  return loops.forEachTile([&](ValueRange at) {
    auto ifInside = [&](unsigned axis, int64_t offset, function_ref<void()> body) {
      Value cell = cellOf(lowering, at[axis], tile, offset);
      terms.setIndex(output[axis], cell);
      std::optional<int64_t> size = shape[axis].constant();
      if (offset <= (size ? (*size - 1) % tile : 0))
        return body();
      Value exists = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, cell,
                                           lowering.sizeValue(shape[axis]));
      scf::IfOp::create(builder, exists, [&](OpBuilder &, Location) {
        body();
        scf::YieldOp::create(builder);
      });
    };
    std::optional<TileGuard> guard;
    if (!op.getGuard().empty())
      guard.emplace(op, at, lowering);
    loops.forEachChannel([&](Value filter) {
      terms.setIndex(output[0], at[0]);
      terms.setIndex(output[3], filter);
      SmallVector<FusibleFloat, 36> products(side * side);
      std::array<Line, 6> rows =
          transformColumns(side, transform, [&](int64_t row, int64_t column) {
            int64_t point = row * side + column;
            return products[point] = {
                       &builder, memref::LoadOp::create(builder, tiles,
                                                        ValueRange{lowering.sizeValue(point), at[0],
                                                                   at[1], at[2], filter})};
          });
      if (guard)
        guard->beginFilter(filter, products);
      for (int64_t row = 0; row < tile; ++row) {
        Line line = transform(rows[row]);
        for (int64_t column = 0; guard && column < tile; ++column)
          guard->check(row, column, line[column]);
        ifInside(1, row, [&] {
          for (int64_t column = 0; column < tile; ++column)
            ifInside(2, column, [&] { terms.storeResult(line[column].value); });
        });
      }
      if (guard)
        guard->replaceDoubtful([&](Value row, Value column, Value sum) {
          terms.setIndex(output[1], row);
          terms.setIndex(output[2], column);
          terms.storeResult(sum);
        });
    });
  });
}

} // namespace stairwell
