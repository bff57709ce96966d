#include "compiler_core/frontends/onnx/to_loops/SequentialCode.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell {

using onnx::Number;
using Numbers = SequentialCode::Numbers;

static SmallVector<Value> valuesOf(ArrayRef<Number> numbers) {
  return llvm::map_to_vector(numbers, [](Number number) { return number.value(); });
}

Numbers SequentialCode::wrap(ValueRange values) {
  Numbers numbers;
  for (Value value : values)
    numbers.emplace_back(builder, value);
  return numbers;
}

Number SequentialCode::integer(Size size) { return fromIndex(lowering.sizeValue(size)); }

Number SequentialCode::fromIndex(Value index) {
  return {builder, builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), index)};
}

Value SequentialCode::asIndex(Number position) {
  return builder.createOrFold<arith::IndexCastOp>(builder.getIndexType(), position.value());
}

Value SequentialCode::flat(Value tensor) {
  return lowering.view(lowering.buffer(tensor), product(lowering.shapeOf(tensor)));
}

Number SequentialCode::load(Value vector, Number position, bool isUnsigned) {
  return {builder, memref::LoadOp::create(builder, vector, asIndex(position)), isUnsigned};
}

void SequentialCode::store(Number value, Value vector, Number position) {
  memref::StoreOp::create(builder, value.value(), vector, asIndex(position));
}

Number SequentialCode::only(Value tensor) { return load(flat(tensor), integer(0)); }

void SequentialCode::forEach(Number count, function_ref<void(Number)> body) {
  reduce(count, {}, [&](Number index, const Numbers &) {
    body(index);
    return Numbers();
  });
}

void SequentialCode::forEach(Number begin, Number end, function_ref<void(Number)> body) {
  forEach(end - begin, [&](Number step) { body(begin + step); });
}

Numbers SequentialCode::reduce(Number count, ArrayRef<Number> initial,
                               function_ref<Numbers(Number, Numbers)> body) {
  auto loop =
      scf::ForOp::create(builder, lowering.sizeValue(0), asIndex(count), lowering.sizeValue(1),
                         valuesOf(initial), [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(loop.getBody());
  scf::YieldOp::create(
      builder, valuesOf(body(fromIndex(loop.getInductionVar()), wrap(loop.getRegionIterArgs()))));
  return wrap(loop.getResults());
}

ValueRange SequentialCode::repeatWhile(ValueRange initial,
                                       function_ref<Number(ValueRange)> condition,
                                       function_ref<SmallVector<Value>(ValueRange)> body) {
  // The regions are filled once they are in place, since sizes are made outside them.
  auto loop = scf::WhileOp::create(builder, initial.getTypes(), initial, nullptr, nullptr);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(loop.getBeforeBody());
  scf::ConditionOp::create(builder, condition(loop.getBeforeArguments()).value(),
                           loop.getBeforeArguments());
  builder.setInsertionPointToEnd(loop.getAfterBody());
  scf::YieldOp::create(builder, body(loop.getAfterArguments()));
  return loop.getResults();
}

Numbers SequentialCode::repeatWhile(ArrayRef<Number> initial,
                                    function_ref<Number(Numbers)> condition,
                                    function_ref<Numbers(Numbers)> body) {
  return wrap(repeatWhile(
      ValueRange(valuesOf(initial)), [&](ValueRange state) { return condition(wrap(state)); },
      [&](ValueRange state) { return valuesOf(body(wrap(state))); }));
}

void SequentialCode::when(Number condition, function_ref<void()> body) {
  if (std::optional<int64_t> known = getConstantIntValue(condition.value())) {
    if (*known)
      body();
    return;
  }
  auto branch = scf::IfOp::create(builder, condition.value(), /*withElseRegion=*/false);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(branch.thenYield());
  body();
}

Number SequentialCode::valueIf(Number condition, Number otherwise, function_ref<Number()> value) {
  auto branch = scf::IfOp::create(builder, otherwise.value().getType(), condition.value(),
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, value().value());
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, otherwise.value());
  return {builder, branch.getResult(0), otherwise.isUnsigned()};
}

} // namespace stairwell
