#include "compiler_core/frontends/onnx/to_loops/Ranking.h"

#include "compiler_core/frontends/onnx/ir/Scalars.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace stairwell {

using onnx::Number;
using Numbers = SequentialCode::Numbers;

constexpr int digitBits = 8;
constexpr int digitValues = 1 << digitBits;
/// A longer list repays the tables of a radix sort.
constexpr int64_t longestInsertionSort = 48;

Ranking::Ranking(Lowering &lowering, RowWorkers &workers, Size room, Type valueType,
                 bool largestFirst)
    : builder(lowering.builder), code(lowering), workers(workers), room(room),
      largestFirst(largestFirst),
      keyType(builder.getIntegerType(std::max(32U, valueType.getIntOrFloatBitWidth()), false)) {
  bool isShort = isLessEqual(room, longestInsertionSort) == 1;
  // A radix sort moves the entries between two halves.
  Size places = isShort ? room : room * 2;
  keys = workers.allocate(places, storageType(keyType));
  positions = workers.allocate(places, builder.getI64Type());
  if (!isShort)
    starts = workers.allocate(digitValues, builder.getI64Type());
}

Number Ranking::keyOf(Number value) {
  Number all = code.integer(-1).to(keyType);
  Number sign = all.constant(APInt::getSignMask(keyType.getWidth()));
  auto rising = [&] {
    if (!value.isFloat())
      return value.isUnsigned() ? value.to(keyType) : value.to(keyType) ^ sign;
    // Adding 0 turns -0 into 0.
    Number bits(builder,
                arith::BitcastOp::create(builder, all.value().getType(), (value + 0).value()));
    return value.differs(value).choose(all, (bits < 0).choose(all, sign) ^ bits);
  };
  return largestFirst ? all ^ rising() : rising();
}

void Ranking::put(Number place, Number key, Number position) {
  workers.store(key, keys, place);
  workers.store(position, positions, place);
}

Number Ranking::keyAt(Number place) { return workers.load(keys, place, /*isUnsigned=*/true); }

Number Ranking::positionAt(Number place) { return workers.load(positions, place); }

void Ranking::move(Number from, Number to) {
  Number key = keyAt(from);
  put(to, key, positionAt(from));
}

void Ranking::sort(Number count, Number sorted) {
  if (!starts)
    return sortByInsertion(count, sorted);
  Number isLong = (count > longestInsertionSort) & (count > sorted);
  code.when(isLong, [&] { sortByDigits(count); });
  sortByInsertion(count, isLong.choose(count, sorted));
}

void Ranking::sortByInsertion(Number count, Number sorted) {
  code.forEach(sorted, count, [&](Number last) {
    Number key = keyAt(last), position = positionAt(last);
    auto passes = [&](Numbers gap) {
      return (gap[0] > 0) & (key < keyAt((gap[0] - 1).max(code.integer(0))));
    };
    Number place = code.repeatWhile(last, passes, [&](Numbers gap) {
      move(gap[0] - 1, gap[0]);
      return Numbers{gap[0] - 1};
    })[0];
    put(place, key, position);
  });
}

/// From the lowest digit to the highest, leaving out those in which all keys agree.
void Ranking::sortByDigits(Number count) {
  Number zero = code.integer(0), first = keyAt(zero);
  Number differing = code.reduce(count, first.constant(0), [&](Number place, Numbers bits) {
    return Numbers{bits[0] | (keyAt(place) ^ first)};
  })[0];
  Number digits = code.integer(keyType.getWidth() / digitBits);
  Number half = code.reduce(digits, zero, [&](Number digit, Numbers from) {
    Number shift = (digit * digitBits).to(keyType), to = code.integer(room) - from[0];
    Number matters = (differing.apply<arith::ShRUIOp>(shift) & shift.constant(digitValues - 1))
                         .differs(shift.constant(0));
    code.when(matters, [&] { distribute(count, shift, from[0], to); });
    return Numbers{matters.choose(to, from[0])};
  })[0];
  code.forEach((half > 0).choose(count, zero), [&](Number place) { move(half + place, place); });
}

void Ranking::distribute(Number count, Number shift, Number from, Number to) {
  auto forEachEntry = [&](function_ref<void(Number, Number)> visit) {
    code.forEach(from, from + count, [&](Number place) {
      Number digit = (keyAt(place).apply<arith::ShRUIOp>(shift) & shift.constant(digitValues - 1))
                         .to(builder.getI64Type());
      Number start = workers.load(starts, digit);
      workers.store(start + 1, starts, digit);
      visit(place, start);
    });
  };
  Number values = code.integer(digitValues);
  code.forEach(values, [&](Number digit) { workers.store(code.integer(0), starts, digit); });
  forEachEntry([](Number, Number) {});
  code.reduce(values, to, [&](Number digit, Numbers start) {
    Number entries = workers.load(starts, digit);
    workers.store(start[0], starts, digit);
    return Numbers{start[0] + entries};
  });
  forEachEntry([&](Number place, Number target) { move(place, target); });
}

} // namespace stairwell
