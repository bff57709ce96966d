#include "compiler_core/dialects/onnx/Fusion.h"

#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/ReductionOps.h"
#include "compiler_core/dialects/onnx/TunedOps.h"

using namespace mlir;

namespace stairwell::onnx {

Role roleOf(Operation *op, Shapes &shapes) {
  // Known contents need no loops at all.
  if (op->getNumResults() != 1 || !shapes.hasRank(op->getResult(0)) ||
      shapes.contentsOf(op->getResult(0)))
    return Role::Unfusable;
  if (op->hasTrait<Elementwise>())
    return Role::Elementwise;
  auto pad = dyn_cast<PadOp>(op);
  if (onlyReindexes(op) || isa<PackColumnsOp>(op) || (pad && pad.getMode() == "constant"))
    return Role::Movement;
  if (isa<PackedMatMulOp, PackedConvOp, WinogradOutputOp>(op))
    return Role::Contraction;
  if (isa<ChannelsLastConvOp, ChannelsLastAveragePoolOp, ChannelsLastMaxPoolOp>(op))
    return Role::Window;
  bool keepsRank =
      isa<ReduceMaxOp, ReduceMeanOp, ReduceMinOp, ReduceProdOp, ReduceSumOp>(op) &&
      shapes.shapeOf(op->getResult(0)).size() == shapes.shapeOf(op->getOperand(0)).size();
  return keepsRank && isa<FloatType>(shapes.elementTypeOf(op->getResult(0))) ? Role::Reduction
                                                                             : Role::Unfusable;
}

bool mayFollow(Operation *op, Operation *anchor, Shapes &shapes) {
  Role role = roleOf(op, shapes);
  if (role == Role::Unfusable)
    return false;
  ArrayRef<Size> shape = shapes.shapeOf(op->getResult(0));
  bool hasSameShape = shape == shapes.shapeOf(anchor->getResult(0));
  if (roleOf(anchor, shapes) == Role::Reduction) {
    ArrayRef<Size> whole = shapes.shapeOf(anchor->getOperand(0));
    if (role == Role::Reduction)
      return shapes.shapeOf(op->getOperand(0)) == whole &&
             reducedAxes(op, shapes) == reducedAxes(anchor, shapes);
    return role == Role::Elementwise && (hasSameShape || shape == whole);
  }
  // Vectors run along the last axis, so it must stay last.
  if (isa<TransposeOp>(op))
    return permutationOf(op, shape.size()).back() + 1 == std::ssize(shape);
  return role == Role::Elementwise && hasSameShape;
}

bool readsElements(OpOperand &use, Shapes &shapes) {
  Operation *op = use.getOwner();
  return roleOf(op, shapes) == Role::Elementwise ||
         (use.getOperandNumber() == 0 && !isa<WinogradOutputOp>(op));
}

bool onlyReindexes(Operation *op) { return isa<TransposeOp, SliceOp, ExpandOp>(op); }

bool isCheap(Operation *op) {
  static constexpr StringLiteral names[] = {"Abs", "Add", "Cast", "Clip", "Max", "Min",
                                            "Mul", "Neg", "Relu", "Sub",  "Sum", "Where"};
  return llvm::is_contained(names, op->getName().stripDialect());
}

bool isOneKernel(Operation *fused, Shapes &shapes) {
  Block &body = fused->getRegion(0).front();
  auto producerOf = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return op && op->getBlock() == &body ? op : nullptr;
  };
  Operation *anchor = nullptr;
  DenseSet<Operation *> followers;
  for (Operation &op : body.without_terminator()) {
    Role role = roleOf(&op, shapes);
    if (role == Role::Unfusable)
      return false;
    bool follows = false;
    for (OpOperand &use : op.getOpOperands()) {
      Operation *producer = producerOf(use.get());
      if (producer && !readsElements(use, shapes))
        return false;
      if (followers.contains(producer) && isa<TransposeOp>(producer))
        return false;
      follows |= followers.contains(producer);
    }
    if (role == Role::Contraction)
      for (Operation *left = &op; (left = producerOf(left->getOperand(0)));)
        if (!onlyReindexes(left))
          return false;
    if (!follows && !isAnchor(role))
      continue;
    if (anchor && !mayFollow(&op, anchor, shapes))
      return false;
    anchor = anchor ? anchor : &op;
    followers.insert(&op);
  }
  return fused->getNumResults() == 1 &&
         (!anchor || followers.contains(producerOf(body.getTerminator()->getOperand(0))));
}

} // namespace stairwell::onnx
