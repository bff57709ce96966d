#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"

#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"

using namespace mlir;

namespace stairwell::onnx {

/// Of two values that are both in reach.
static bool isDefinedBefore(Value a, Value b) {
  if (a.getParentBlock() != b.getParentBlock())
    return a.getParentRegion()->isAncestor(b.getParentRegion());
  Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
  return second && (!first || first->isBeforeInBlock(second));
}

KernelMaking::KernelMaking(FunctionOpInterface function, Choice isChosen)
    : isChosen(isChosen), entry(function.front()) {}

OpFoldResult KernelMaking::indexFor(Size size, GraphBuilder &graph) {
  if (size.constant())
    return graph.builder.getIndexAttr(*size.constant());
  Value &index = indices[{size.variablePart(), size.constantPart()}];
  if (index)
    return index;
  auto [state, texts] = withFormulas("Index", size, graph.location);
  state.addAttribute("value", texts.front());
  state.addTypes(graph.builder.getIndexType());
  OpBuilder::InsertionGuard guard(graph.builder);
  Value last = *llvm::max_element(state.operands, isDefinedBefore);
  graph.builder.setInsertionPointAfterValue(last);
  if (isa<BlockArgument>(last))
    while (isa<IndexOp>(*graph.builder.getInsertionPoint()) &&
           llvm::all_of(graph.builder.getInsertionPoint()->getOperands(),
                        llvm::IsaPred<BlockArgument>))
      graph.builder.setInsertionPointAfter(&*graph.builder.getInsertionPoint());
  index = graph.builder.create(state)->getResult(0);
  graph.shapes.setIndex(index, size);
  return index;
}

void KernelMaking::keepRequirements(Operation *op, GraphBuilder &graph) {
  for (const Requirement &requirement : llvm::to_vector(graph.shapes.requirementsOf(op))) {
    Key key(requirement.condition.variablePart(), requirement.condition.constantPart());
    if (op->getBlock() == &entry ? !checkedAtEntry.insert(key).second
                                 : checkedAtEntry.contains(key))
      continue;
    auto [state, texts] = withFormulas("Check", requirement.condition, graph.location);
    StringRef node = op->getName().stripDialect();
    node.consume_front("ChannelsLast");
    state.addAttributes({{"value", texts.front()},
                         graph.stringAttr("node", node),
                         graph.stringAttr("message", requirement.message)});
    graph.insert(state);
  }
}

kernel::Indices KernelDraft::axesFor(ArrayRef<Size> shape) {
  return llvm::map_to_vector<4>(shape, [&](Size size) { return addAxis(extentOf(size)); });
}

kernel::Indices KernelDraft::broadcast(ArrayRef<AffineExpr> indices, ArrayRef<Size> from,
                                       ArrayRef<Size> to) {
  kernel::Indices own;
  for (auto [index, size, full] :
       llvm::zip(indices.take_back(from.size()), from, to.take_back(from.size())))
    own.push_back(size == 1                ? of(0)
                  : mayStretch(size, full) ? index * of(isNot(isEqual(size, 1)))
                                           : index);
  return own;
}

Value KernelDraft::load(Value tensor, ArrayRef<AffineExpr> indices) {
  return read(tensor, {kernel::Indices(indices),
                       llvm::map_to_vector<4>(shapes.shapeOf(tensor),
                                              [&](Size size) { return extentOf(size); })});
}

Value KernelDraft::element(Value tensor, ArrayRef<AffineExpr> indices) {
  TypedAttr splat = splatOf(constantOf(tensor));
  return splat ? arith::ConstantOp::create(*this, splat) : load(tensor, indices);
}

KernelDraft::Window KernelDraft::slide(ArrayRef<WindowAxis> axes, ArrayRef<AffineExpr> output) {
  Window window;
  kernel::Place checks;
  for (auto [axis, index] : llvm::zip(axes, output)) {
    bool isPadded = axis.mayUnderrun() || axis.mayOverrun();
    AffineExpr cell = isPadded ? addDim(extentOf(axis.kernel)) : addAxis(extentOf(axis.kernel));
    window.cells.push_back(cell);
    window.input.push_back(index * axis.stride + cell * axis.dilation - of(axis.padBegin));
    if (isPadded) {
      checks.indices.push_back(window.input.back());
      checks.sizes.push_back(extentOf(axis.input));
    }
  }
  if (!checks.indices.empty())
    window.isInside = inside(checks);
  return window;
}

Value KernelDraft::give(Value scalar, ArrayRef<AffineExpr> indices, Type elementType,
                        StringRef label) {
  making.keepRequirements(op, graph);
  auto rounding = scalar.getDefiningOp<arith::TruncFOp>();
  if (rounding && rounding.getType().getIntOrFloatBitWidth() == 16 &&
      (OpName::of(op) != OpName("Cast") || op->hasAttr(optionalRoundingAttrName)))
    rounding.setFastmath(arith::FastMathFlags::contract);
  addResult(scalar, indices, elementType ? elementType : shapes.elementTypeOf(op->getResult(0)));
  // A constant that a scalar's formula did not need after all.
  for (Operation &member : llvm::make_early_inc_range(llvm::reverse(*getBlock())))
    if (member.use_empty() && &member != scalar.getDefiningOp())
      member.erase();
  if (label.empty())
    (label = op->getName().stripDialect()).consume_front("ChannelsLast");
  return graph.infer(finish(graph.builder, label))->getResult(0);
}

bool isProduct(Operation *op, Shapes &shapes) {
  if (op->getNumResults() != 1 || !shapes.hasRank(op->getResult(0)))
    return false;
  if (auto convolution = dyn_cast<ChannelsLastConvOp>(op))
    return !isDepthwise(convolution, shapes);
  if (isa<BlockMatMulOp, NibbleMatMulOp>(op))
    return true;
  auto product = dyn_cast<MatMulOp>(op);
  return product && shapes.shapeOf(product.getB()).size() >= 2 &&
         arithmeticType(shapes.elementTypeOf(product.getA())).getIntOrFloatBitWidth() >= 32;
}

bool isKernelReduction(Operation *op, Shapes &shapes) {
  return isa<ReduceMaxOp, ReduceMeanOp, ReduceMinOp, ReduceProdOp, ReduceSumOp>(op) &&
         isa<FloatType>(shapes.elementTypeOf(op->getResult(0))) &&
         shapes.shapeOf(op->getResult(0)).size() == shapes.shapeOf(op->getOperand(0)).size();
}

bool mustBeKernel(Operation *op, Shapes &) {
  return isa<BlockMatMulOp, ChannelsLastConvOp, ChannelsLastAveragePoolOp, ChannelsLastMaxPoolOp,
             NibbleMatMulOp>(op);
}

LogicalResult makeKernels(FunctionOpInterface function, Shapes &shapes, Choice isChosen) {
  auto stopsAtChosen = [&](ShapeRule op) {
    return isChosen(op, shapes) ? WalkResult::interrupt() : WalkResult::advance();
  };
  if (!function.walk(stopsAtChosen).wasInterrupted())
    return success();
  shapes.refineTypes(function);
  updateResultTypes(function);
  KernelMaking making(function, isChosen);
  GraphRewrite anchors(function, shapes), others(function, shapes);
  addProductPatterns(anchors, making);
  addFoldPatterns(anchors, making);
  addInterleavingPattern(anchors, making);
  addPointwisePatterns(others, making);
  if (failed(anchors.offerEachOp()) || failed(others.offerEachOp()))
    return failure();
  eraseUnusedOps(function);
  updateResultTypes(function);
  return success();
}

} // namespace stairwell::onnx
