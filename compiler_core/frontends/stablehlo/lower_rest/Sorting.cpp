#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/lower_rest/Lowerings.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

/// Up to this many of the first are found by insertion, which mostly takes one comparison each.
constexpr int64_t mostInserted = 128;

/// Puts the positions of one line in order, ties as they were.
class LineSorter {
public:
  LineSorter(Code &code, int64_t length, int64_t wanted)
      : code(code), length(length), wanted(wanted),
        inserts(wanted < length && wanted <= mostInserted),
        rows(memref::AllocOp::create(
            code,
            MemRefType::get({inserts ? 1 : 2, inserts ? wanted : length}, code.getIndexType()))) {}

  using Precedes = function_ref<Value(Value, Value)>;

  void sort(Precedes precedes) {
    if (inserts)
      return each(length, [&](Value position) { insert(position, precedes); });
    each(length, [&](Value position) { store(position, code.index(0), position); });
    each(levels(), [&](Value level) { mergeRuns(level, precedes); });
  }

  Value positionOf(Value rank) { return load(code.index(inserts ? 0 : levels() % 2), rank); }

private:
  int64_t levels() const { return llvm::Log2_64_Ceil(length); }
  Value load(Value row, Value at) {
    return memref::LoadOp::create(code, rows, ValueRange{row, at});
  }
  void store(Value position, Value row, Value at) {
    memref::StoreOp::create(code, position, rows, ValueRange{row, at});
  }

  void each(int64_t count, function_ref<void(Value)> body) {
    code.forEach(count, {}, [&](ValueRange counter, ValueRange) {
      body(counter[0]);
      return Values();
    });
  }

  void insert(Value position, Precedes precedes) {
    Value zero = code.index(0), one = code.index(1), end = code.index(wanted);
    auto storeIfKept = [&](Value stored, Value at) {
      code.branch(
          code.isBelow(at, end), {}, [&] { return store(stored, zero, at), Values(); },
          [] { return Values(); });
    };
    auto goesFurther = [&](ValueRange at) {
      return code.branch(
          code.isBelow(zero, at[0]), code.getI1Type(),
          [&] { return Values{precedes(position, load(zero, code.subtract(at[0], one)))}; },
          [&] { return Values{code.truth(false)}; })[0];
    };
    Values place = code.repeatWhile(code.least(position, end), goesFurther, [&](ValueRange at) {
      Value before = code.subtract(at[0], one);
      storeIfKept(load(zero, before), at[0]);
      return Values{before};
    });
    storeIfKept(position, place[0]);
  }

  void mergeRuns(Value level, Precedes precedes) {
    Value one = code.index(1), all = code.index(length),
          width = code.make<arith::ShLIOp>(one, level);
    Value from = code.make<arith::AndIOp>(level, one), to = code.subtract(one, from),
          zero = code.index(0);
    code.loop(zero, all, code.times(width, 2), {}, [&](Value first, ValueRange) {
      Value middle = code.least(code.add(first, width), all),
            end = code.least(code.add(middle, width), all);
      code.loop(first, end, one, {first, middle}, [&](Value at, ValueRange next) {
        Value last = code.index(length - 1);
        Value left = load(from, code.least(next[0], last)),
              right = load(from, code.least(next[1], last));
        Value takesRight =
            code.select(code.isBelow(next[0], middle), precedes(right, left), code.truth(true));
        takesRight = code.both(takesRight, code.isBelow(next[1], end));
        store(code.select(takesRight, right, left), to, at);
        Value step = code.make<arith::IndexCastUIOp>(code.getIndexType(), takesRight);
        return Values{code.subtract(code.add(next[0], one), step), code.add(next[1], step)};
      });
      return Values();
    });
  }

  Code &code;
  const int64_t length, wanted;
  const bool inserts;
  Value rows;
};

/// Fills an op's results, line by line. `elementsAt` gives theirs from a point of its operands.
Values sortLines(Operation *op, size_t axis, Code &code,
                 function_ref<Value(ValueRange, ValueRange)> precedes,
                 function_ref<Values(ValueRange)> elementsAt) {
  const ArrayRef<int64_t> shape = shapeOf(op->getResult(0));
  Values blank = llvm::map_to_vector(op->getResultTypes(), [&](Type type) {
    return code.empty(shape, getElementTypeOrSelf(type));
  });
  if (llvm::is_contained(shape, 0))
    return blank;
  LineSorter sorter(code, shapeOf(op->getOperand(0))[axis], shape[axis]);
  return code.forEach(
      with(shape, axis, int64_t(1)), blank, [&](ValueRange line, ValueRange results) {
        sorter.sort(
            [&](Value a, Value b) { return precedes(with(line, axis, a), with(line, axis, b)); });
        return code.forEach(shape[axis], results, [&](ValueRange rank, ValueRange targets) {
          return code.writeEach(elementsAt(with(line, axis, sorter.positionOf(rank[0]))), targets,
                                with(line, axis, rank[0]));
        });
      });
}

/// An integer that is in the total order of floats.
Value keyOf(Value element, Code &code) {
  if (!isa<FloatType>(element.getType()))
    return element;
  const unsigned width = element.getType().getIntOrFloatBitWidth();
  Value bits = code.make<arith::BitcastOp>(code.getIntegerType(width), element);
  Value sign =
      code.make<arith::ShRSIOp>(bits, arith::ConstantIntOp::create(code, width - 1, width));
  return code.make<arith::XOrIOp>(
      bits, code.make<arith::ShRUIOp>(sign, arith::ConstantIntOp::create(code, 1, width)));
}

} // namespace

Values lowerSort(Operation *op, Code &code) {
  const SmallVector<int64_t> given = numbersOf(op, "dimension");
  auto precedes = [&](ValueRange a, ValueRange b) {
    Values pairs;
    for (Value operand : op->getOperands())
      llvm::append_values(pairs, code.read(operand, a), code.read(operand, b));
    return code.apply(op->getRegion(0), pairs)[0];
  };
  return sortLines(
      op, llvm::mod(given.empty() ? -1 : given[0], std::ssize(shapeOf(op->getOperand(0)))), code,
      precedes, [&](ValueRange at) { return code.readEach(op->getOperands(), at); });
}

Values lowerTopK(Operation *op, Code &code) {
  Value values = op->getOperand(0);
  const bool isUnsigned =
      op->hasAttr(unsignedAttrName) || getElementTypeOrSelf(values).isInteger(1);
  auto precedes = [&](ValueRange a, ValueRange b) {
    Value first = keyOf(code.read(values, a), code), second = keyOf(code.read(values, b), code);
    return code.make<arith::CmpIOp>(
        isUnsigned ? arith::CmpIPredicate::ugt : arith::CmpIPredicate::sgt, first, second);
  };
  return sortLines(op, shapeOf(values).size() - 1, code, precedes, [&](ValueRange at) {
    return Values{code.read(values, at),
                  code.make<arith::IndexCastOp>(getElementTypeOrSelf(op->getResult(1)), at.back())};
  });
}

} // namespace stairwell::stablehlo
