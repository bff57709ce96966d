#include "compiler_core/frontends/legacy/schedule_parallel_loops/LinearIndex.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell {

void LinearIndex::add(Value index, int64_t factor) {
  Operation *op = index.getDefiningOp();
  if (std::optional<int64_t> value = getConstantIntValue(index)) {
    constant += factor * *value;
  } else if (isa_and_nonnull<arith::AddIOp, arith::SubIOp>(op)) {
    add(op->getOperand(0), factor);
    add(op->getOperand(1), isa<arith::AddIOp>(op) ? factor : -factor);
  } else if (isa_and_nonnull<arith::MulIOp>(op) && getConstantIntValue(op->getOperand(1))) {
    add(op->getOperand(0), factor * *getConstantIntValue(op->getOperand(1)));
  } else {
    factors[index] += factor;
  }
}

} // namespace stairwell
