// A kernel has at most one kind of *anchor*: a product, a window, or reductions along the same
// axes. Before the anchor and beside it come elementwise formulas and movements; after it,
// *followers* that take its result element for element.
//
// 1. Each product and window grows forward over its followers, then each reduction does. A kernel
//    may pass through several values on its way (GELU reads its input twice), but it ends at the
//    last point where one value alone left it. So it can stand where its last follower stood, and
//    no cycle can arise.
// 2. A product, a softmax and a product become one attention, which counts as a product.
// 3. From the end backwards, each formula without an anchor moves into the one kernel that reads
//    it, unless it would then be computed more than once for an element.

#include "compiler_core/kernel/transforms/fusion/Fusion.h"

#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/NodeNames.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

StringRef labelOf(Operation *op) {
  auto formula = dyn_cast<FormulaOp>(op);
  return formula ? formula.getLabel() : op->getName().stripDialect();
}

/// Labels repeat, so it adds the first node.
std::string nameOf(Operation *op) {
  SmallVector<StringRef> nodes = nodeNames(op->getLoc());
  return labelOf(op).str() + (nodes.empty() ? "" : " (" + nodes.front().str() + ")");
}

/// `view` is the first between them, or null.
std::string obstacleBetween(Operation *producer, Operation *view, Operation *reader) {
  for (Operation *op : {producer, reader})
    if (!isa<FormulaOp>(op))
      return llvm::formatv("this {0} is no formula, and gets loops of its own", labelOf(op));
  if (view)
    return llvm::formatv("a {0} between them gives the tensor other axes", labelOf(view));
  if (producer->getBlock() != reader->getBlock())
    return "its reader is in a branch or a loop";
  if (producer->getNumResults() != 1)
    return llvm::formatv("it has {0} results", producer->getNumResults());
  auto formula = cast<FormulaOp>(producer);
  return anchorOf(Formula(formula)) == Anchor::None
             ? obstacleToMoving(formula)
             : obstacleToFollowing(formula, cast<FormulaOp>(reader));
}

void explainReaders(OpResult result, Roles roleOf) {
  struct Path {
    Value tensor;
    Operation *view;
    Location place;
  };
  Operation *producer = result.getOwner();
  llvm::SmallPtrSet<Operation *, 4> seen;
  for (SmallVector<Path> paths{{result, nullptr, producer->getLoc()}}; !paths.empty();) {
    Path path = paths.pop_back_val();
    for (Operation *user : path.tensor.getUsers()) {
      Operation *reader = isa<FormulaOp>(user->getParentOp()) ? user->getParentOp() : user;
      if (!seen.insert(reader).second)
        continue;
      Location both = FusedLoc::get(reader->getContext(), {path.place, reader->getLoc()});
      if (roleOf(reader) == Role::Views && reader->getOperand(0) == path.tensor)
        paths.push_back({reader->getResult(0), path.view ? path.view : reader, both});
      else if (roleOf(reader) == Role::Computes)
        Reasons(both, fusionTopic)
            .declined("{0} is not fused with {1}, so {2} passes through memory: {3}",
                      nameOf(producer), nameOf(reader), sizeInWords(result.getType()),
                      obstacleBetween(producer, path.view, reader));
    }
  }
}

} // namespace

SmallVector<FormulaOp> formulasIn(Operation *scope) {
  SmallVector<FormulaOp> formulas;
  scope->walk<WalkOrder::PreOrder>([&](FormulaOp formula) {
    formulas.push_back(formula);
    return WalkResult::skip();
  });
  return formulas;
}

void applyInOrder(ArrayRef<FormulaOp> formulas, RewritePatternSet patterns) {
  // The driver takes its work from the end of the list. It has no limit of rewrites, so it ends
  // well.
  (void)applyOpPatternsGreedily(llvm::to_vector_of<Operation *>(llvm::reverse(formulas)),
                                std::move(patterns),
                                GreedyRewriteConfig()
                                    .setStrictness(GreedyRewriteStrictness::ExistingOps)
                                    .enableFolding(false));
}

void fuseKernels(Operation *scope, Roles roleOf) {
  fuseFollowers(scope);
  keepWideBetweenOps(scope);
  scaleSoftmaxByReciprocal(scope);
  fuseAttention(scope, roleOf);
  fuseProducers(formulasIn(scope));
  keepWideBetweenOps(scope);
  sumColumnsInBlocks(scope);
}

void explainBoundaries(Operation *scope, Roles roleOf) {
  if (!Reasons(scope->getLoc(), fusionTopic))
    return;
  scope->walk([&](Operation *op) {
    if (roleOf(op) == Role::Computes)
      for (OpResult result : op->getResults())
        if (isa<TensorType>(result.getType()))
          explainReaders(result, roleOf);
  });
}

} // namespace stairwell::kernel
