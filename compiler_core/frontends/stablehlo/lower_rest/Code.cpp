#include "compiler_core/frontends/stablehlo/lower_rest/Code.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell::stablehlo {

ArrayRef<int64_t> shapeOf(Value tensor) { return cast<ShapedType>(tensor.getType()).getShape(); }

Value Code::read(Value tensor, ValueRange at) { return make<tensor::ExtractOp>(tensor, at); }

Values Code::readEach(ValueRange tensors, ValueRange at) {
  return llvm::map_to_vector(tensors, [&](Value tensor) { return read(tensor, at); });
}

Values Code::writeEach(ValueRange elements, ValueRange tensors, ValueRange at) {
  Values written;
  for (auto [element, tensor] : llvm::zip(elements, tensors))
    written.push_back(tensor::InsertOp::create(*this, element, tensor, at));
  return written;
}

Value Code::empty(ArrayRef<int64_t> shape, Type element) {
  return tensor::EmptyOp::create(*this, shape, element);
}

Values Code::as(TypeRange types, ValueRange values) {
  Values converted;
  for (auto [type, value] : llvm::zip(types, values))
    converted.push_back(isa<TensorType>(type) == isa<TensorType>(value.getType()) ? value
                        : isa<TensorType>(type) ? make<tensor::FromElementsOp>(type, value)
                                                : read(value));
  return converted;
}

Values Code::copy(Region &region, ValueRange arguments) {
  IRMapping copies;
  copies.map(region.getArguments(), as(region.getArgumentTypes(), arguments));
  for (Operation &op : llvm::drop_end(region.front()))
    clone(op, copies);
  return llvm::map_to_vector(region.front().back().getOperands(),
                             [&](Value value) { return copies.lookupOrDefault(value); });
}

Values Code::loop(Value first, Value end, Value step, ValueRange carried,
                  function_ref<Values(Value, ValueRange)> body) {
  auto op = scf::ForOp::create(*this, first, end, step, carried,
                               [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard outside(*this);
  setInsertionPointToStart(op.getBody());
  scf::YieldOp::create(*this, body(op.getInductionVar(), op.getRegionIterArgs()));
  return op.getResults();
}

Values Code::forEach(ArrayRef<int64_t> shape, ValueRange carried,
                     function_ref<Values(ValueRange, ValueRange)> body) {
  Values point;
  auto nest = [&](auto &self, ValueRange inner) -> Values {
    if (point.size() == shape.size())
      return body(point, inner);
    Value first = index(0), end = index(shape[point.size()]);
    return loop(first, end, index(1), inner, [&](Value counter, ValueRange next) {
      point.push_back(counter);
      return self(self, next);
    });
  };
  return nest(nest, carried);
}

Values Code::branch(Value test, TypeRange types, function_ref<Values()> then,
                    function_ref<Values()> otherwise) {
  auto op = scf::IfOp::create(*this, types, test, /*addThenBlock=*/true, /*addElseBlock=*/true);
  InsertionGuard outside(*this);
  for (auto [block, body] :
       {std::pair(op.thenBlock(), then), std::pair(op.elseBlock(), otherwise)}) {
    setInsertionPointToStart(block);
    scf::YieldOp::create(*this, body());
  }
  return op.getResults();
}

Values Code::repeatWhile(ValueRange carried, function_ref<Value(ValueRange)> test,
                         function_ref<Values(ValueRange)> body) {
  auto op = scf::WhileOp::create(*this, carried.getTypes(), carried, nullptr, nullptr);
  InsertionGuard outside(*this);
  setInsertionPointToStart(op.getBeforeBody());
  scf::ConditionOp::create(*this, test(op.getBeforeArguments()), op.getBeforeArguments());
  setInsertionPointToStart(op.getAfterBody());
  scf::YieldOp::create(*this, body(op.getAfterArguments()));
  return op.getResults();
}

Values Code::generate(ArrayRef<int64_t> shape, TypeRange elements,
                      function_ref<Values(ValueRange)> body) {
  Values tensors =
      llvm::map_to_vector(elements, [&](Type element) { return empty(shape, element); });
  auto op =
      linalg::GenericOp::create(*this, TypeRange(tensors), ValueRange(), tensors,
                                SmallVector(tensors.size(), getMultiDimIdentityMap(shape.size())),
                                SmallVector(shape.size(), utils::IteratorType::parallel),
                                [](OpBuilder &, Location, ValueRange) {});
  InsertionGuard outside(*this);
  setInsertionPointToStart(op.getBody());
  Values point = llvm::map_to_vector(llvm::seq(shape.size()), [&](size_t axis) -> Value {
    return linalg::IndexOp::create(*this, axis);
  });
  linalg::YieldOp::create(*this, body(point));
  return op.getResults();
}

} // namespace stairwell::stablehlo
