#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace stairwell::kernel {

/// A float whose arithmetic builds ops, which LLVM may fuse into multiply-adds.
struct FusibleFloat {
  mlir::ImplicitLocOpBuilder *builder = nullptr;
  mlir::Value value;

  template <typename Op>
  FusibleFloat apply(FusibleFloat other) const {
    return {builder,
            Op::create(*builder, value, other.value, mlir::arith::FastMathFlags::contract)};
  }
  template <typename Op>
  FusibleFloat apply() const {
    return {builder, Op::create(*builder, value)};
  }
  FusibleFloat constant(float number) const {
    return {builder, mlir::arith::ConstantOp::create(
                         *builder, builder->getFloatAttr(value.getType(), number))};
  }
  mlir::Value compare(mlir::arith::CmpFPredicate predicate, FusibleFloat other) const {
    return mlir::arith::CmpFOp::create(*builder, predicate, value, other.value);
  }

  FusibleFloat operator+(FusibleFloat other) const { return apply<mlir::arith::AddFOp>(other); }
  FusibleFloat operator-(FusibleFloat other) const { return apply<mlir::arith::SubFOp>(other); }
  FusibleFloat operator*(FusibleFloat other) const { return apply<mlir::arith::MulFOp>(other); }
  FusibleFloat operator/(FusibleFloat other) const { return apply<mlir::arith::DivFOp>(other); }
  friend FusibleFloat operator*(float factor, FusibleFloat number) {
    return number * number.constant(factor);
  }
};

/// In pairs, which keeps the chain of dependent additions short.
inline FusibleFloat sumOf(llvm::ArrayRef<FusibleFloat> terms) {
  size_t half = terms.size() / 2;
  if (half == 0)
    return terms.front();
  FusibleFloat first = sumOf(terms.take_front(half));
  return first + sumOf(terms.drop_front(half));
}

} // namespace stairwell::kernel
