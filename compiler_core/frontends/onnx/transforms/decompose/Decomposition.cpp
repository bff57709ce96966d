#include "compiler_core/frontends/onnx/transforms/decompose/Decomposition.h"

#include "compiler_core/frontends/onnx/composites/Definitions.h"
#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/transforms/decompose/LoopSequences.h"
#include "compiler_core/frontends/onnx/transforms/decompose/SequencePacking.h"
#include "compiler_core/frontends/onnx/transforms/decompose/SliceLists.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace stairwell {
namespace {

using onnx::GraphRewrite;
using onnx::ShapedPattern;

/// Stacks one sequence or, where none is left that can be stacked, packs all.
struct ReplaceSequences : ShapedPattern<> {
  using ShapedPattern::ShapedPattern;

  LogicalResult matchAndRewrite(Operation *control, PatternRewriter &) const override {
    if (!handsOnSequence(control))
      return failure();
    auto stack = [&](onnx::LoopOp loop) {
      return stackAppendedSequence(loop, shapes) ? WalkResult::interrupt() : WalkResult::advance();
    };
    driver.hasFailed = failed(shapes.infer(control)) || (!control->walk(stack).wasInterrupted() &&
                                                         failed(packSequences(control, shapes)));
    return success();
  }
};

struct FixSliceLists : ShapedPattern<onnx::SliceOp> {
  using ShapedPattern::ShapedPattern;

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &) const override {
    return success(fixListLengths(cast<onnx::SliceOp>(op), shapes));
  }
};

struct ExpandComposite : ShapedPattern<> {
  using ShapedPattern::ShapedPattern;

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &) const override {
    FailureOr<bool> isReplaced = onnx::isComposite(op) ? onnx::decompose(op, shapes) : false;
    driver.hasFailed = failed(isReplaced);
    return success(isReplaced.value_or(true));
  }
};

LogicalResult decomposeBlock(Block &block, GraphRewrite &patterns);

/// Gives true if other ops, which have yet to be looked at, took the op's place.
FailureOr<bool> visit(Operation *op, GraphRewrite &patterns) {
  if (FailureOr<bool> replaced = patterns.applyTo(op); failed(replaced) || *replaced)
    return replaced;
  // A Loop's rule settles the shapes that its body starts from.
  if (isa<onnx::LoopOp>(op) && failed(patterns.shapes.infer(op)))
    return failure();
  if (isa<onnx::IfOp, onnx::LoopOp>(op))
    for (Region &region : op->getRegions())
      if (failed(decomposeBlock(region.front(), patterns)))
        return failure();
  return failed(patterns.shapes.infer(op)) ? FailureOr<bool>(failure()) : false;
}

LogicalResult decomposeBlock(Block &block, GraphRewrite &patterns) {
  for (Operation *op = &block.front(); op;) {
    Operation *previous = op->getPrevNode();
    FailureOr<bool> replaced = visit(op, patterns);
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
  GraphRewrite patterns(function, shapes);
  patterns.add<onnx::InlineTakenBranch, ReplaceSequences, FixSliceLists, ExpandComposite>();
  if (failed(decomposeBlock(function.front(), patterns)))
    return failure();
  eraseUnreadSequences(function, shapes);
  shapes.refineTypes(function);
  onnx::updateResultTypes(function);
  return success();
}

} // namespace stairwell
