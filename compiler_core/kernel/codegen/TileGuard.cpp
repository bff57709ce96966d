#include "compiler_core/kernel/codegen/TileGuard.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

using Float = FusibleFloat;
using Predicate = arith::CmpFPredicate;

/// Beyond this demand, a transform may have overflowed.
constexpr float mostDemand = 1e33f;
/// How many channels are summed before the mass is looked at again.
constexpr int64_t channelsAtOnce = 32;

} // namespace

Value cellOf(FormulaCode &code, Value tileIndex, int64_t tile, int64_t offset) {
  Value first = arith::MulIOp::create(code.builder, tileIndex, code.index(tile));
  return code.builder.createOrFold<arith::AddIOp>(first, code.index(offset));
}

GuardOperands::GuardOperands(WinogradOutputOp op, FormulaCode &code)
    : pads(op.getPads()), channels(cast<ShapedType>(op.getGuard()[Taps].getType()).getDimSize(1)),
      tableRows(cast<ShapedType>(op.getGuard()[Table].getType()).getDimSize(0)) {
  for (Value tensor : op.getGuard())
    parts.push_back(code.operandOf(tensor));
  for (auto [axis, size] : llvm::enumerate(imageSizes))
    size = code.valueOf(parts[Image].sizes[axis + 1]);
}

TileGuard::TileGuard(const GuardOperands &operands, Winograd algorithm, ValueRange tileAt,
                     FormulaCode &code)
    : operands(operands), algorithm(algorithm), code(code), builder(code.builder), tileAt(tileAt) {
  int64_t tile = algorithm.tile;
  // The windows in its corners cover a patch.
  SmallVector<Float> cornerSquares;
  for (int64_t row = 0; row < tile; ++row)
    for (int64_t column = 0; column < tile; ++column) {
      Values at{tileAt[0], cellOf(code, tileAt[1], tile, row),
                cellOf(code, tileAt[2], tile, column)};
      Float magnitudes = load(Magnitudes, at), squares = load(Squares, at);
      windows.push_back(describeWindow(magnitudes, squares));
      if (row % (tile - 1) == 0 && column % (tile - 1) == 0)
        cornerSquares.push_back(squares);
    }
  patchNorm = sumOf(cornerSquares).apply<math::SqrtOp>();
}

TileGuard::Window TileGuard::describeWindow(Float magnitudes, Float squares) {
  Float spread = magnitudes / squares * magnitudes;
  Value bits = arith::IndexCastOp::create(
      builder, builder.getIndexType(),
      arith::BitcastOp::create(builder, builder.getI32Type(), spread.value));
  Value row =
      apply<arith::AddIOp>(apply<arith::ShRSIOp>(bits, gradeShift), FirstFloor - gradeOfOne);
  int64_t lastRow = operands.tableRows - 1;
  return {magnitudes, apply<arith::MinSIOp>(apply<arith::MaxSIOp>(row, FirstFloor), lastRow)};
}

void TileGuard::beginFilter(Value index, ArrayRef<Float> products) {
  filter = index;
  llvm::MapVector<int32_t, Float> squaresByWeight;
  for (auto [point, product] : llvm::enumerate(products)) {
    float weight =
        algorithm.weightOf(point / algorithm.side()) * algorithm.weightOf(point % algorithm.side());
    Float &squares = squaresByWeight[std::bit_cast<int32_t>(weight * weight)];
    squares = squares.value ? squares + product * product : product * product;
  }
  SmallVector<Float> parts;
  for (auto [weight, squares] : squaresByWeight)
    parts.push_back(std::bit_cast<float>(weight) * squares);
  Float norm = sumOf(parts).apply<math::SqrtOp>();

  Float usual = patchNorm * load(Table, {code.index(Gain), filter});
  Float excess = norm / (usual + usual.constant(std::numeric_limits<float>::min()));
  demand = load(Table, {code.index(Demand), filter}) * errorScale(usual, norm, excess);
  // No mass reaches a NaN, not even an infinite one.
  demand.value = arith::SelectOp::create(
      builder, demand.compare(Predicate::OLT, demand.constant(mostDemand)), demand.value,
      demand.constant(std::numeric_limits<float>::quiet_NaN()).value);
  doubts = arith::ConstantIntOp::create(builder, 0, 32);
}

void TileGuard::check(int64_t row, int64_t column, Float output) {
  int64_t position = row * algorithm.tile + column;
  const Window &window = windows[position];
  Float bound = window.magnitudes * load(Table, {window.floorRow, filter});
  Value isDoubtful = arith::AndIOp::create(builder, fallsShort(bound.value),
                                           fallsShort(output.apply<math::AbsFOp>().value));
  Value marked = arith::OrIOp::create(builder, doubts,
                                      arith::ConstantIntOp::create(builder, 1 << position, 32));
  doubts = arith::SelectOp::create(builder, isDoubtful, marked, doubts);
}

void TileGuard::replaceDoubtful(function_ref<void(Value, Value, Value)> store) {
  int64_t tile = algorithm.tile;
  auto hasAny = [&](Value bits) {
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::ne, bits,
                                 arith::ConstantIntOp::create(builder, 0, 32));
  };
  auto revisit = [&](Value position, ValueRange) {
    Value row = arith::AddIOp::create(builder, cellOf(code, tileAt[1], tile, 0),
                                      apply<arith::DivUIOp>(position, tile));
    Value column = arith::AddIOp::create(builder, cellOf(code, tileAt[2], tile, 0),
                                         apply<arith::RemUIOp>(position, tile));
    Value exists = arith::AndIOp::create(builder, isBelow(row, code.valueOf(code.extentOf(1))),
                                         isBelow(column, code.valueOf(code.extentOf(2))));
    Value bit =
        arith::ShLIOp::create(builder, arith::ExtUIOp::create(builder, doubts.getType(), exists),
                              arith::IndexCastOp::create(builder, doubts.getType(), position));
    return when(hasAny(arith::AndIOp::create(builder, doubts, bit)), {}, [&] {
      Values totals = sumWindow(row, column);
      return when(fallsShort(totals[0]), {},
                  [&] { return store(row, column, totals[1]), Values(); });
    });
  };
  when(hasAny(doubts), {},
       [&] { return loop(code.index(0), code.index(tile * tile), 1, {}, revisit); });
}

/// The mass and the plain sum, both cut short once the mass is enough.
TileGuard::Values TileGuard::sumWindow(Value row, Value column) {
  auto [height, width] = operands.imageSizes;
  ArrayRef<int64_t> pads = operands.pads;
  Value zero = demand.constant(0).value;
  // The middle tap comes first: it is seldom in the padding, and often has the largest weights.
  auto addTap = [&](Value count, ValueRange totals) {
    Value tap = apply<arith::RemUIOp>(count, 9);
    Value y = arith::AddIOp::create(builder, apply<arith::SubIOp>(row, pads[0]),
                                    apply<arith::DivUIOp>(tap, 3));
    Value x = arith::AddIOp::create(builder, apply<arith::SubIOp>(column, pads[1]),
                                    apply<arith::RemUIOp>(tap, 3));
    Value isInside = arith::AndIOp::create(builder, isBelow(y, height), isBelow(x, width));
    return when(arith::AndIOp::create(builder, isInside, fallsShort(totals[0])), totals,
                [&] { return sumChannels({tileAt[0], y, x}, tap, totals); });
  };
  return loop(code.index(4), code.index(4 + 9), 1, {zero, zero}, addTap);
}

TileGuard::Values TileGuard::sumChannels(ValueRange pixel, Value tap, ValueRange totals) {
  int64_t channels = operands.channels;
  auto addChannel = [&](Value channel, ValueRange soFar) -> Values {
    Float term =
        load(Image, {pixel[0], pixel[1], pixel[2], channel}) * load(Taps, {tap, channel, filter});
    return {(Float{&builder, soFar[0]} + term.apply<math::AbsFOp>()).value,
            (Float{&builder, soFar[1]} + term).value};
  };
  auto addChannels = [&](Value first, ValueRange soFar) {
    return when(fallsShort(soFar[0]), soFar, [&] {
      Value zero = demand.constant(0).value;
      Value end = apply<arith::MinUIOp>(apply<arith::AddIOp>(first, channelsAtOnce), channels);
      Values sums = loop(first, end, 1, {zero, zero}, addChannel);
      for (auto [sum, total] : llvm::zip(sums, soFar))
        sum = arith::AddFOp::create(builder, total, sum);
      return sums;
    });
  };
  return loop(code.index(0), code.index(channels), channelsAtOnce, totals, addChannels);
}

Value TileGuard::fallsShort(Value mass) { return demand.compare(Predicate::UGT, {&builder, mass}); }

Float TileGuard::load(GuardPart part, ValueRange at) {
  return {&builder, code.load(operands.parts[part], at)};
}

/// As an unsigned number, a negative index is too large.
Value TileGuard::isBelow(Value index, Value size) {
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, index, size);
}

TileGuard::Values TileGuard::when(Value condition, ValueRange otherwise,
                                  function_ref<Values()> body) {
  auto taken = [&](OpBuilder &, Location) { scf::YieldOp::create(builder, body()); };
  auto skipped = [&](OpBuilder &, Location) { scf::YieldOp::create(builder, otherwise); };
  return (otherwise.empty() ? scf::IfOp::create(builder, condition, taken)
                            : scf::IfOp::create(builder, condition, taken, skipped))
      .getResults();
}

TileGuard::Values TileGuard::loop(Value begin, Value end, int64_t step, ValueRange initial,
                                  function_ref<Values(Value, ValueRange)> body) {
  return scf::ForOp::create(builder, begin, end, code.index(step), initial,
                            [&](OpBuilder &, Location, Value counter, ValueRange carried) {
                              scf::YieldOp::create(builder, body(counter, carried));
                            })
      .getResults();
}

template <typename Op>
Value TileGuard::apply(Value index, int64_t operand) {
  return builder.createOrFold<Op>(index, code.index(operand));
}

} // namespace stairwell::kernel
