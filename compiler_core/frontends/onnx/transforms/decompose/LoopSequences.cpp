#include "compiler_core/frontends/onnx/transforms/decompose/LoopSequences.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"

using namespace mlir;

namespace stairwell {
namespace {

/// The tensors of a sequence that is plainly a list of them.
std::optional<SmallVector<Value>> listedTensors(Value sequence) {
  SmallVector<Value> appended;
  while (auto append = sequence.getDefiningOp<onnx::SequenceInsertOp>()) {
    if (!onnx::isAbsent(append.getPosition()))
      return std::nullopt;
    appended.push_back(append.getTensor());
    sequence = append.getInput();
  }
  Operation *source = sequence.getDefiningOp();
  if (!isa_and_present<onnx::SequenceEmptyOp, onnx::SequenceConstructOp>(source))
    return std::nullopt;
  SmallVector<Value> tensors(source->getOperands());
  llvm::append_range(tensors, llvm::reverse(appended));
  return tensors;
}

void stack(onnx::LoopOp loop, unsigned index, onnx::SequenceInsertOp append, ArrayRef<Value> first,
           onnx::Shapes &shapes) {
  Block &body = loop.getBody().front();
  Value collected = append.getTensor();
  body.back().eraseOperand(1 + index);
  body.back().insertOperands(body.back().getNumOperands(), collected);
  onnx::eraseInferred(append, shapes);
  shapes.notifyReplaced(body.getArgument(2 + index), {});
  body.eraseArgument(2 + index);

  onnx::GraphBuilder graph(shapes, loop);
  SmallVector<Value> operands(loop->getOperands());
  SmallVector<Type> types(loop->getResultTypes());
  operands.erase(operands.begin() + 2 + index);
  types.erase(types.begin() + index);
  types.push_back(UnrankedTensorType::get(shapes.elementTypeOf(collected)));
  auto stacking = onnx::LoopOp::create(graph.builder, loop.getLoc(), types, operands);
  stacking.getBody().takeBody(loop.getBody());

  SmallVector<Value> results(stacking.getResults());
  Type type = loop.getResult(index).getType();
  Value sequence = onnx::SplitToSequenceOp::create(graph.builder, loop.getLoc(), TypeRange(type),
                                                   ValueRange{results.pop_back_val(), graph.none()},
                                                   graph.intAttr("keepdims", 0));
  for (Value tensor : llvm::reverse(first))
    sequence = onnx::SequenceInsertOp::create(
        graph.builder, loop.getLoc(), TypeRange(type),
        ValueRange{sequence, tensor, graph.scalar(0, graph.builder.getI64Type())});
  results.insert(results.begin() + index, sequence);
  graph.replace(loop, results);
}

} // namespace

bool stackAppendedSequence(onnx::LoopOp loop, onnx::Shapes &shapes) {
  Block &body = loop.getBody().front();
  for (auto [index, initial] : llvm::enumerate(loop.getInitial())) {
    Value carried = body.getArgument(2 + index);
    auto append = body.back().getOperand(1 + index).getDefiningOp<onnx::SequenceInsertOp>();
    if (!append || append.getInput() != carried || !onnx::isAbsent(append.getPosition()) ||
        !carried.hasOneUse() || !append->hasOneUse())
      continue;
    ArrayRef<Size> shape = shapes.shapeOf(append.getTensor());
    auto fits = [&](Value tensor) {
      return shapes.hasRank(tensor) && shapes.shapeOf(tensor) == shape;
    };
    std::optional<SmallVector<Value>> first = listedTensors(initial);
    if (first && fits(append.getTensor()) && llvm::all_of(*first, fits) &&
        std::ranges::none_of(shape, &Size::dependsOnData)) {
      stack(loop, index, append, *first, shapes);
      return true;
    }
  }
  return false;
}

} // namespace stairwell
