#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/dialects/onnx/TunedOps.h"
#include "compiler_core/dialects/onnx/Winograd.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

/// A float whose arithmetic builds ops.
struct Number {
  ImplicitLocOpBuilder *builder = nullptr;
  Value value;

  template <typename Op>
  Number apply(Value other) const {
    return {builder, Op::create(*builder, value, other, arith::FastMathFlags::contract)};
  }
  Number operator+(Number other) const { return apply<arith::AddFOp>(other.value); }
  Number operator-(Number other) const { return apply<arith::SubFOp>(other.value); }
  friend Number operator*(float factor, Number number) {
    ImplicitLocOpBuilder &builder = *number.builder;
    return number.apply<arith::MulFOp>(
        arith::ConstantOp::create(builder, builder.getFloatAttr(number.value.getType(), factor)));
  }
};

using Transforms = Winograd<Number>;
using Line = Transforms::Line;

/// Transforms the columns of a patch, then its rows, and hands each finished row to `use`.
void transformPatch(int64_t tile, int64_t rowCount, Line (*transform)(int64_t, const Line &),
                    function_ref<Number(int64_t row, int64_t column)> element,
                    function_ref<void(int64_t row, const Line &)> use) {
  std::array<Line, 6> rows;
  for (int64_t column = 0; column < tile + 2; ++column) {
    Line line;
    for (int64_t row = 0; row < tile + 2; ++row)
      line[row] = element(row, column);
    for (auto [row, number] : llvm::zip(rows, transform(tile, line)))
      row[column] = number;
  }
  for (int64_t row = 0; row < rowCount; ++row)
    use(row, transform(tile, rows[row]));
}

/// A nest over batch, tile row, tile column and channel. Its tiles are independent, which
/// `schedule-loops` could not tell from their indices.
Operation *forEachTile(Operation *op, ArrayRef<Size> tiles, Lowering &lowering,
                       function_ref<void(ValueRange)> body) {
  ImplicitLocOpBuilder &builder = lowering.builder;
  krnl::IterateOp nest =
      krnl::LoopNest(builder, builder.getLoc(), lowering.bounds(tiles.drop_front())).build(body);
  krnl::Target target = krnl::Target::of(op);
  krnl::Schedule schedule(nest);
  if (target.threads > 1)
    schedule.parallel({schedule.loop(0), schedule.loop(1), schedule.loop(2)});
  schedule.vectorize(schedule.loop(3), target.vectorBytes / sizeof(float));
  return nest;
}

Value cellOf(Lowering &lowering, Value tileIndex, int64_t tile, int64_t offset) {
  Value first = arith::MulIOp::create(lowering.builder, tileIndex, lowering.sizeValue(tile));
  return lowering.builder.createOrFold<arith::AddIOp>(first, lowering.sizeValue(offset));
}

} // namespace

Operation *lowerWinogradInput(Operation *generic, Lowering &lowering) {
  auto op = cast<WinogradInputOp>(generic);
  ImplicitLocOpBuilder &builder = lowering.builder;
  int64_t tile = op.getTile();
  SmallVector<int64_t> pads = integersAttribute(op, "pads");
  ArrayRef<Size> shape = lowering.shapeOf(op.getX());
  Value image = lowering.buffer(op.getX());
  Value patches = lowering.allocate(op.getOutput());
  return forEachTile(op, lowering.shapeOf(op.getOutput()), lowering, [&](ValueRange at) {
    // A cell in the padding reads a cell of the image in its place, and drops it.
    std::array<SmallVector<Value>, 2> cells, isInside;
    for (unsigned axis : {0, 1})
      for (int64_t offset = 0; offset < tile + 2; ++offset) {
        Value cell = cellOf(lowering, at[axis + 1], tile, offset - pads[axis]);
        Value last = lowering.sizeValue(shape[axis + 1] - 1);
        cells[axis].push_back(arith::MinUIOp::create(builder, cell, last));
        isInside[axis].push_back(
            arith::CmpIOp::create(builder, arith::CmpIPredicate::ule, cell, last));
      }
    Value zero =
        arith::ConstantOp::create(builder, builder.getZeroAttr(getElementTypeOrSelf(image)));
    auto element = [&](int64_t row, int64_t column) -> Number {
      Value loaded = memref::LoadOp::create(
          builder, image, ValueRange{at[0], cells[0][row], cells[1][column], at[3]});
      Value exists = arith::AndIOp::create(builder, isInside[0][row], isInside[1][column]);
      return {&builder, arith::SelectOp::create(builder, exists, loaded, zero)};
    };
    transformPatch(tile, tile + 2, Transforms::input, element, [&](int64_t row, const Line &line) {
      for (int64_t column = 0; column < tile + 2; ++column)
        memref::StoreOp::create(
            builder, line[column].value, patches,
            ValueRange{lowering.sizeValue(row * (tile + 2) + column), at[0], at[1], at[2], at[3]});
    });
  });
}

Operation *lowerWinogradOutput(Formula &formula, Lowering &lowering) {
  auto op = formula.given->tensor.getDefiningOp<WinogradOutputOp>();
  ImplicitLocOpBuilder &builder = lowering.builder;
  int64_t tile = op.getTile();
  ArrayRef<Size> shape = lowering.shapeOf(op.getOutput());
  const Indices &output = formula.given->indices;
  Value tiles = lowering.buffer(op.getTiles());
  TermBuilder terms(formula, lowering);
  return forEachTile(op, lowering.shapeOf(op.getTiles()), lowering, [&](ValueRange at) {
    terms.setIndex(output[0], at[0]);
    terms.setIndex(output[3], at[3]);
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
    auto element = [&](int64_t row, int64_t column) -> Number {
      Value point = lowering.sizeValue(row * (tile + 2) + column);
      return {&builder, memref::LoadOp::create(builder, tiles,
                                               ValueRange{point, at[0], at[1], at[2], at[3]})};
    };
    transformPatch(tile, tile, Transforms::output, element, [&](int64_t row, const Line &line) {
      ifInside(1, row, [&] {
        for (int64_t column = 0; column < tile; ++column)
          ifInside(2, column, [&] { terms.storeResult(line[column].value); });
      });
    });
  });
}

} // namespace stairwell
