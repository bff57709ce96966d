#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/lower_rest/Lowerings.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

/// The axes below `rank` that are in none of the lists.
SmallVector<int64_t> axesBesides(size_t rank, ArrayRef<int64_t> some,
                                 ArrayRef<int64_t> others = {}) {
  return llvm::filter_to_vector(llvm::seq<int64_t>(rank), [&](int64_t axis) {
    return !llvm::is_contained(some, axis) && !llvm::is_contained(others, axis);
  });
}

SmallVector<int64_t> sizesOn(ArrayRef<int64_t> axes, Value tensor) {
  return llvm::map_to_vector(axes, [&](int64_t axis) { return shapeOf(tensor)[axis]; });
}

/// Where in the operand the window of one batch of updates starts.
Values startOfWindow(Operation *op, ValueRange batch, Code &code) {
  const StringRef numbers = textOf(op, "scatter_dimension_numbers");
  Value indices = op->getOperand(op->getNumResults());
  const SmallVector<int64_t> given = numbersIn(numbers, "index_vector_dim");
  const int64_t vectorAxis = given.empty() ? 0 : given[0];
  Values start(shapeOf(op->getOperand(0)).size(), code.index(0));
  for (auto [position, axis] :
       llvm::enumerate(numbersIn(numbers, "scatter_dims_to_operand_dims"))) {
    Values at = batch;
    if (at.size() < shapeOf(indices).size())
      at.insert(at.begin() + vectorAxis, code.index(position));
    Value index = code.read(indices, at);
    start[axis] = op->hasAttr(unsignedAttrName)
                      ? code.make<arith::IndexCastUIOp>(code.getIndexType(), index)
                      : code.make<arith::IndexCastOp>(code.getIndexType(), index);
  }
  for (auto [axis, ofIndices] : llvm::zip(numbersIn(numbers, "input_batching_dims"),
                                          numbersIn(numbers, "scatter_indices_batching_dims")))
    start[axis] = batch[ofIndices - (ofIndices > vectorAxis)];
  return start;
}

} // namespace

Values lowerScatter(Operation *op, Code &code) {
  const ValueRange inputs = op->getOperands().take_front(op->getNumResults()),
                   updates = op->getOperands().take_back(inputs.size());
  const ArrayRef<int64_t> shape = shapeOf(inputs[0]);
  const StringRef numbers = textOf(op, "scatter_dimension_numbers");
  const SmallVector<int64_t> windowAxes = numbersIn(numbers, "update_window_dims"),
                             batchAxes = axesBesides(shapeOf(updates[0]).size(), windowAxes),
                             targetAxes = axesBesides(shape.size(),
                                                      numbersIn(numbers, "inserted_window_dims"),
                                                      numbersIn(numbers, "input_batching_dims")),
                             window = sizesOn(windowAxes, updates[0]);
  SmallVector<int64_t> starts(shape);
  for (auto [axis, size] : llvm::zip(targetAxes, window))
    starts[axis] -= size - 1;

  return code.forEach(
      sizesOn(batchAxes, updates[0]), inputs, [&](ValueRange batch, ValueRange results) {
        const Values start = startOfWindow(op, batch, code);
        Value fits = code.truth(true);
        for (auto [first, count] : llvm::zip(start, starts))
          fits = code.both(fits, code.isBelow(first, code.index(count)));
        auto update = [&](ValueRange offsets, ValueRange targets) {
          Values from(shapeOf(updates[0]).size()), to = start;
          for (auto [axis, position] : llvm::zip(batchAxes, batch))
            from[axis] = position;
          for (auto [axis, target, offset] : llvm::zip(windowAxes, targetAxes, offsets)) {
            from[axis] = offset;
            to[target] = code.add(to[target], offset);
          }
          Values arguments = code.readEach(targets, to);
          llvm::append_range(arguments, code.readEach(updates, from));
          return code.writeEach(code.apply(op->getRegion(0), arguments), targets, to);
        };
        return code.branch(
            fits, results.getTypes(), [&] { return code.forEach(window, results, update); },
            [&]() -> Values { return results; });
      });
}

Values lowerSelectAndScatter(Operation *op, Code &code) {
  Value operand = op->getOperand(0), source = op->getOperand(1),
        initial = code.read(op->getOperand(2));
  const ArrayRef<int64_t> shape = shapeOf(operand);
  SmallVector<int64_t> window = numbersOf(op, "window_dimensions"),
                       strides = numbersOf(op, "window_strides"),
                       padding = numbersOf(op, "padding");
  window.resize(shape.size(), 1);
  strides.resize(shape.size(), 1);
  padding.resize(2 * shape.size(), 0);
  Value blank =
      linalg::FillOp::create(code, initial, code.empty(shape, initial.getType())).getResult(0);

  return code.forEach(shapeOf(source), blank, [&](ValueRange place, ValueRange result) {
    // Whether an element has been chosen, its value, and its indices.
    Values none{code.truth(false), initial};
    none.append(shape.size(), code.index(0));
    Values choice = code.forEach(window, none, [&](ValueRange offsets, ValueRange chosen) {
      Values at;
      Value isInside = code.truth(true);
      for (auto [axis, offset] : llvm::enumerate(offsets)) {
        at.push_back(code.add(code.add(code.times(place[axis], strides[axis]), offset),
                              code.index(-padding[2 * axis])));
        isInside = code.both(isInside, code.isBelow(at.back(), code.index(shape[axis])));
      }
      auto compare = [&] {
        Values next{code.truth(true), code.read(operand, at)};
        llvm::append_range(next, at);
        Value stays = code.both(chosen[0], code.apply(op->getRegion(0), {chosen[1], next[1]})[0]);
        for (auto [candidate, old] : llvm::zip(next, chosen))
          candidate = code.select(stays, old, candidate);
        return next;
      };
      return code.branch(isInside, chosen.getTypes(), compare, [&]() -> Values { return chosen; });
    });
    auto update = [&] {
      ValueRange at = ValueRange(choice).drop_front(2);
      return code.writeEach(
          code.apply(op->getRegion(1), {code.read(result[0], at), code.read(source, place)}),
          result, at);
    };
    return code.branch(choice[0], result.getTypes(), update, [&]() -> Values { return result; });
  });
}

} // namespace stairwell::stablehlo
