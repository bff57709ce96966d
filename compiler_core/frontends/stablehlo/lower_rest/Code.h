#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace stairwell::stablehlo {

using Values = llvm::SmallVector<mlir::Value>;

/// Writes loops over the elements of tensors with static sizes. Callbacks write where it then is.
class Code : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using ValueRange = mlir::ValueRange;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  template <typename Op, typename... Arguments>
  Value make(Arguments &&...arguments) {
    return createOrFold<Op>(std::forward<Arguments>(arguments)...);
  }
  Value index(int64_t value) { return mlir::arith::ConstantIndexOp::create(*this, value); }
  Value truth(bool value) { return mlir::arith::ConstantIntOp::create(*this, value, 1); }
  Value add(Value a, Value b) { return make<mlir::arith::AddIOp>(a, b); }
  Value subtract(Value a, Value b) { return make<mlir::arith::SubIOp>(a, b); }
  Value times(Value a, int64_t b) { return make<mlir::arith::MulIOp>(a, index(b)); }
  Value least(Value a, Value b) { return make<mlir::arith::MinSIOp>(a, b); }
  /// Unsigned, so that a negative index is below nothing.
  Value isBelow(Value a, Value b) {
    return make<mlir::arith::CmpIOp>(mlir::arith::CmpIPredicate::ult, a, b);
  }
  Value both(Value a, Value b) { return make<mlir::arith::AndIOp>(a, b); }
  Value select(Value test, Value a, Value b) { return make<mlir::arith::SelectOp>(test, a, b); }

  Value read(Value tensor, ValueRange at = {});
  Values readEach(ValueRange tensors, ValueRange at = {});
  Values writeEach(ValueRange elements, ValueRange tensors, ValueRange at);
  Value empty(llvm::ArrayRef<int64_t> shape, mlir::Type element);

  /// Copies a region's code here, and gives what it returns. A scalar may stand for a 0-d tensor.
  Values copy(mlir::Region &region, ValueRange arguments = {});
  /// The same for a region over 0-d tensors, whose results it gives as scalars.
  Values apply(mlir::Region &region, ValueRange arguments) {
    return readEach(copy(region, arguments));
  }
  /// Each in that type, where one of the two is a scalar and the other a 0-d tensor.
  Values as(mlir::TypeRange types, ValueRange values);

  Values loop(Value first, Value end, Value step, ValueRange carried,
              llvm::function_ref<Values(Value, ValueRange)> body);
  Values forEach(llvm::ArrayRef<int64_t> shape, ValueRange carried,
                 llvm::function_ref<Values(ValueRange, ValueRange)> body);
  /// Both give values of these types.
  Values branch(Value test, mlir::TypeRange types, llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise);
  Values repeatWhile(ValueRange carried, llvm::function_ref<Value(ValueRange)> test,
                     llvm::function_ref<Values(ValueRange)> body);
  /// Tensors whose elements are a function of their indices.
  Values generate(llvm::ArrayRef<int64_t> shape, mlir::TypeRange elements,
                  llvm::function_ref<Values(ValueRange)> body);
};

llvm::ArrayRef<int64_t> shapeOf(mlir::Value tensor);

/// A point or a shape with another entry on one axis.
template <typename Range, typename Entry>
llvm::SmallVector<Entry> with(const Range &all, size_t axis, Entry entry) {
  llvm::SmallVector<Entry> changed(all.begin(), all.end());
  changed[axis] = entry;
  return changed;
}

} // namespace stairwell::stablehlo
