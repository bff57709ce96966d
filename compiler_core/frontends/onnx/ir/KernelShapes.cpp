#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/kernel/ir/Formula.h"
#include "compiler_core/kernel/ir/PartOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

Size evaluate(AffineExpr expression, unsigned dimCount, ArrayRef<Size> operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return operands[dimCount + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Size left = evaluate(binary.getLHS(), dimCount, operands);
  Size right = evaluate(binary.getRHS(), dimCount, operands);
  switch (expression.getKind()) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return left * right;
  case AffineExprKind::FloorDiv:
    return floorDiv(left, right);
  case AffineExprKind::CeilDiv:
    return ceilDiv(left, right);
  default:
    return left - floorDiv(left, right) * right;
  }
}

FailureOr<Shape> sizesOf(ValueRange indices, Shapes &shapes) {
  Shape sizes;
  for (Value index : indices) {
    std::optional<Size> size = shapes.indexOf(index);
    if (!size)
      return shapes.fail() << "among onnx ops, an index must come from an onnx.Index, an "
                              "affine.apply or a constant";
    sizes.push_back(*size);
  }
  return sizes;
}

LogicalResult inferFormula(kernel::FormulaOp op, Shapes &shapes) {
  SetVector<Value> indices(llvm::from_range, op.getDynamicExtents());
  for (Operation &member : op.getBody())
    for (Value operand : member.getOperands())
      if (operand.getType().isIndex() && operand.getParentBlock() != &op.getBody())
        indices.insert(operand);
  if (failed(sizesOf(indices.getArrayRef(), shapes)))
    return failure();

  SmallVector<OpFoldResult> extents = op.getExtents();
  for (auto [result, map] :
       llvm::zip(op.getResults(), op.getResultMaps().getAsValueRange<AffineMapAttr>())) {
    Shape shape;
    for (auto [index, stated] :
         llvm::zip(map.getResults(), cast<ShapedType>(result.getType()).getShape())) {
      std::optional<unsigned> dim = kernel::plainDim(index);
      shape.push_back(!dim                        ? Size(stated)
                      : isa<Value>(extents[*dim]) ? *shapes.indexOf(cast<Value>(extents[*dim]))
                                                  : Size(kernel::constantOf(extents[*dim])));
    }
    (void)shapes.set(result, shape, getElementTypeOrSelf(result));
  }
  return success();
}

} // namespace

LogicalResult inferKernelOp(Operation *op, Shapes &shapes) {
  if (auto formula = dyn_cast<kernel::FormulaOp>(op))
    return inferFormula(formula, shapes);
  if (auto chain = dyn_cast<kernel::BandsOp>(op)) {
    if (failed(shapes.inferBlock(*chain.getBody())))
      return failure();
    for (auto [result, kept] : llvm::zip(chain.getResults(), chain.getKept()))
      (void)shapes.set(result, Shape(shapes.shapeOf(kept)), getElementTypeOrSelf(result));
  }
  if (auto constant = dyn_cast<arith::ConstantIndexOp>(op))
    shapes.setIndex(constant, constant.value());
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    FailureOr<Shape> operands = sizesOf(apply.getMapOperands(), shapes);
    if (failed(operands))
      return failure();
    shapes.setIndex(apply,
                    evaluate(apply.getMap().getResult(0), apply.getMap().getNumDims(), *operands));
  }
  return success();
}

} // namespace stairwell::onnx
