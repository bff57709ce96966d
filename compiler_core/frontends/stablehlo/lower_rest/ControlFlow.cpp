#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/lower_rest/Lowerings.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

/// A counter is then in a register.
SmallVector<Type> withScalars(TypeRange types) {
  return llvm::map_to_vector(types, [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getRank() == 0 ? tensor.getElementType() : type;
  });
}

/// The first region whose test holds, or else the last.
Values choose(Operation *op, Code &code, function_ref<Value(unsigned)> test) {
  const SmallVector<Type> types = withScalars(op->getResultTypes());
  auto from = [&](auto &self, unsigned number) -> Values {
    auto take = [&] { return code.as(types, code.copy(op->getRegion(number))); };
    return number + 1 == op->getNumRegions()
               ? take()
               : code.branch(test(number), types, take, [&] { return self(self, number + 1); });
  };
  return code.as(op->getResultTypes(), from(from, 0));
}

} // namespace

Values lowerWhile(Operation *op, Code &code) {
  const SmallVector<Type> types = withScalars(op->getResultTypes());
  return code.as(
      op->getResultTypes(),
      code.repeatWhile(
          code.as(types, op->getOperands()),
          [&](ValueRange carried) { return code.apply(op->getRegion(0), carried).front(); },
          [&](ValueRange carried) {
            return code.as(types, code.copy(op->getRegion(1), carried));
          }));
}

Values lowerIf(Operation *op, Code &code) {
  return choose(op, code, [&](unsigned) { return code.read(op->getOperand(0)); });
}

Values lowerCase(Operation *op, Code &code) {
  Value chosen = code.make<arith::IndexCastOp>(code.getIndexType(), code.read(op->getOperand(0)));
  return choose(op, code, [&](unsigned number) {
    return code.make<arith::CmpIOp>(arith::CmpIPredicate::eq, chosen, code.index(number));
  });
}

Values lowerScan(Operation *op, Code &code) {
  const ValueRange inputs = op->getOperands().take_front(op->getNumResults());
  const ArrayRef<int64_t> shape = shapeOf(inputs[0]);
  const int64_t axis = numbersOf(op, scanAxisAttrName).front();
  const Type element = getElementTypeOrSelf(op->getResult(0));
  // One term after another would lose far more than XLA's sums of blocks do.
  const bool sumsWide = op->hasAttr(sumAttrName) && isa<FloatType>(element);
  auto as = [&](Type type, Value value) {
    return convertScalarToDtype(code, code.getLoc(), value, type, /*isUnsignedCast=*/false);
  };
  Values start = code.readEach(op->getOperands().drop_front(inputs.size()));
  if (sumsWide)
    start[0] = as(code.getF64Type(), start[0]);
  Values blank = llvm::map_to_vector(op->getResultTypes(), [&](Type type) {
    return code.empty(shape, getElementTypeOrSelf(type));
  });
  return code.forEach(
      with(shape, axis, int64_t(1)), blank, [&](ValueRange line, ValueRange results) {
        Values state = code.forEach(
            shape[axis], llvm::to_vector(llvm::concat<Value>(results, ValueRange(start))),
            [&](ValueRange step, ValueRange carried) {
              Values at = with(line, axis,
                               op->hasAttr(backwardsAttrName)
                                   ? code.subtract(code.index(shape[axis] - 1), step[0])
                                   : step[0]);
              Values totals = carried.drop_front(inputs.size());
              llvm::append_range(totals, code.readEach(inputs, at));
              totals = sumsWide ? Values{code.make<arith::AddFOp>(totals[0],
                                                                  as(code.getF64Type(), totals[1]))}
                                : code.apply(op->getRegion(0), totals);
              Values next =
                  code.writeEach(sumsWide ? Values{as(element, totals[0])} : totals, carried, at);
              llvm::append_range(next, totals);
              return next;
            });
        state.truncate(inputs.size());
        return state;
      });
}

} // namespace stairwell::stablehlo
