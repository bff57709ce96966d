#include "compiler_core/passes/onnx_decompose/LoopSequences.h"

#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/SizeForm.h"
#include "compiler_core/dialects/onnx/composites/Definitions.h"
#include "compiler_core/dialects/onnx/composites/Expansion.h"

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
    if (std::optional<SmallVector<Value>> first = listedTensors(initial)) {
      stack(loop, index, append, *first, shapes);
      return true;
    }
  }
  return false;
}

bool joinInLoop(onnx::ConcatFromSequenceOp op, onnx::Shapes &shapes) {
  // Tensors that were in the sequence before the Loop are inserted at its front.
  SmallVector<Operation *> makers{op.getInput().getDefiningOp()};
  SmallVector<Value> parts;
  while (auto insertion = dyn_cast_if_present<onnx::SequenceInsertOp>(makers.back())) {
    if (shapes.integersOf(insertion.getPosition()) != SmallVector<int64_t>{0} ||
        !shapes.hasRank(insertion.getTensor()))
      return false;
    parts.push_back(insertion.getTensor());
    makers.push_back(insertion.getInput().getDefiningOp());
  }
  auto slices = dyn_cast_if_present<onnx::SplitToSequenceOp>(makers.back());
  if (op.getNewAxis() || !slices || slices.getAxis() || slices.getKeepdims() ||
      !onnx::isAbsent(slices.getSplit()))
    return false;
  auto stacked = dyn_cast<OpResult>(slices.getInput());
  auto loop = slices.getInput().getDefiningOp<onnx::LoopOp>();
  int64_t rank = std::ssize(shapes.shapeOf(slices.getInput())) - 1;
  int64_t axis = onnx::fromFront(op.getAxis(), rank);
  if (!loop || stacked.getResultNumber() < loop.getInitial().size() || !stacked.hasOneUse() ||
      onnx::isJoined(loop, stacked.getResultNumber()) || axis >= rank ||
      !llvm::all_of(makers, [](Operation *maker) { return maker->hasOneUse(); }) ||
      !onnx::isRunTimeSizeOf(shapes.shapeOf(stacked)[1 + axis], stacked))
    return false;

  Operation *yield = &loop.getBody().front().back();
  OpOperand &collected = yield->getOpOperand(1 + stacked.getResultNumber());
  onnx::Expansion inside(shapes, yield);
  collected.set(inside.wrap(collected.get()).moveAxis(axis, 0));
  SmallVector<int64_t> joined = onnx::integersAttribute(loop, "joined");
  joined.push_back(stacked.getResultNumber());
  loop.setJoinedAttr(inside.builder.getI64ArrayAttr(joined));
  stacked.setType(UnrankedTensorType::get(shapes.elementTypeOf(stacked)));
  // It cannot fail: it has succeeded on the same body.
  (void)shapes.infer(loop);

  onnx::Expansion outside(shapes, op);
  parts.push_back(outside.wrap(stacked).moveAxis(0, axis));
  outside.replace(op, outside.op("Concat", parts, outside.intAttr("axis", axis)));
  return true;
}

} // namespace stairwell
