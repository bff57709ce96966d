#include "compiler_core/passes/onnx_decompose/Decomposition.h"

#include "compiler_core/dialects/onnx/ControlOps.h"
#include "compiler_core/dialects/onnx/Functions.h"
#include "compiler_core/dialects/onnx/OnnxTypes.h"
#include "compiler_core/dialects/onnx/composites/Definitions.h"
#include "compiler_core/passes/onnx_decompose/LoopSequences.h"
#include "compiler_core/passes/onnx_decompose/SequencePacking.h"
#include "compiler_core/passes/onnx_decompose/SliceLists.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace stairwell {
namespace {

LogicalResult decomposeBlock(Block &block, onnx::Shapes &shapes);

/// Stacks one sequence or, where none is left that can be stacked, packs all.
LogicalResult replaceSequences(Operation *control, onnx::Shapes &shapes) {
  if (failed(shapes.infer(control)))
    return failure();
  WalkResult stacked = control->walk([&](onnx::LoopOp loop) {
    return stackAppendedSequence(loop, shapes) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return stacked.wasInterrupted() ? success() : packSequences(control, shapes);
}

/// Gives true if other ops, which have yet to be looked at, took the op's place.
FailureOr<bool> visit(Operation *op, onnx::Shapes &shapes) {
  if (auto choice = dyn_cast<onnx::IfOp>(op)) {
    if (Block *taken = onnx::takenBranch(choice, shapes)) {
      onnx::inlineBranch(choice, *taken, shapes);
      return true;
    }
  }
  if (handsOnSequence(op))
    return failed(replaceSequences(op, shapes)) ? FailureOr<bool>(failure()) : true;
  if (auto slice = dyn_cast<onnx::SliceOp>(op); slice && fixListLengths(slice, shapes))
    return true;
  if (onnx::isComposite(op))
    if (FailureOr<bool> replaced = onnx::decompose(op, shapes); failed(replaced) || *replaced)
      return replaced;
  // A Loop's rule settles the shapes that its body starts from.
  if (isa<onnx::LoopOp>(op) && failed(shapes.infer(op)))
    return failure();
  if (isa<onnx::IfOp, onnx::LoopOp>(op))
    for (Region &region : op->getRegions())
      if (failed(decomposeBlock(region.front(), shapes)))
        return failure();
  return failed(shapes.infer(op)) ? FailureOr<bool>(failure()) : false;
}

LogicalResult decomposeBlock(Block &block, onnx::Shapes &shapes) {
  for (Operation *op = &block.front(); op;) {
    Operation *previous = op->getPrevNode();
    FailureOr<bool> replaced = visit(op, shapes);
    if (failed(replaced))
      return failure();
    op = !*replaced ? op->getNextNode() : previous ? previous->getNextNode() : &block.front();
  }
  return success();
}

void eraseUnreadSequences(FunctionOpInterface function, onnx::Shapes &shapes) {
  function->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumResults() == 1 && isa<onnx::SeqType>(op->getResult(0).getType()) &&
        isOpTriviallyDead(op))
      onnx::eraseInferred(op, shapes);
  });
}

} // namespace

LogicalResult decomposeFunction(FunctionOpInterface function, onnx::Shapes &shapes) {
  onnx::tellRandomOpsApart(function);
  if (failed(decomposeBlock(function.front(), shapes)))
    return failure();
  eraseUnreadSequences(function, shapes);
  shapes.refineTypes(function);
  onnx::updateResultTypes(function);
  return success();
}

} // namespace stairwell
