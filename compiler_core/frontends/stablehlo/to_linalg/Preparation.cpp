#include "compiler_core/frontends/stablehlo/to_linalg/Preparation.h"

#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/Converter.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

Value convert(OpBuilder &builder, Location loc, Value tensor, Type element) {
  Type type = cast<ShapedType>(tensor.getType()).clone(element);
  return type == tensor.getType()
             ? tensor
             : builder.create(loc, builder.getStringAttr("stablehlo.convert"), tensor, type)
                   ->getResult(0);
}

/// Converts the operands to `element`, and the one result back.
void computeIn(Type element, Operation *op, RewriterBase &rewriter) {
  Value result = op->getResult(0);
  const Type stated = getElementTypeOrSelf(result);
  for (OpOperand &operand : op->getOpOperands())
    operand.set(convert(rewriter, op->getLoc(), operand.get(), element));
  result.setType(cast<ShapedType>(result.getType()).clone(element));
  rewriter.setInsertionPointAfter(op);
  if (Value back = convert(rewriter, op->getLoc(), result, stated); back != result)
    result.replaceAllUsesExcept(back, back.getDefiningOp());
}

/// The converters would multiply in the operands' type, and round after every term.
void widenProduct(Operation *op, RewriterBase &rewriter) {
  if (op->getNumResults() != 1 || !isa<RankedTensorType>(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
    return;
  const Type stated = getElementTypeOrSelf(op->getResult(0));
  computeIn(isa<FloatType>(stated) && stated.getIntOrFloatBitWidth() < 32 ? rewriter.getF32Type()
                                                                          : stated,
            op, rewriter);
}

/// JAX writes a cumulative sum as a window that is as long as its axis, which takes quadratic time.
void markScan(Operation *op, Builder builder) {
  auto type =
      op->getNumOperands() > 0 ? dyn_cast<RankedTensorType>(op->getOperand(0).getType()) : nullptr;
  SmallVector<int64_t> window = numbersOf(op, "window_dimensions"),
                       padding = numbersOf(op, "padding");
  auto isOne = [](int64_t number) { return number == 1; };
  for (StringRef name : {"window_strides", "base_dilations", "window_dilations"})
    if (!llvm::all_of(numbersOf(op, name), isOne))
      return;
  const size_t axis = llvm::find_if_not(window, isOne) - window.begin();
  if (!type || !type.hasStaticShape() || std::ssize(window) != type.getRank() ||
      padding.size() != 2 * window.size() || axis == window.size() ||
      !llvm::all_of(llvm::drop_begin(window, axis + 1), isOne) ||
      window[axis] != type.getDimSize(axis) || op->getNumRegions() != 1)
    return;
  const bool goesBackwards = padding[2 * axis] == 0;
  if (std::exchange(padding[2 * axis + goesBackwards], 0) != window[axis] - 1 ||
      llvm::any_of(padding, std::identity()))
    return;
  op->setAttr(scanAxisAttrName, builder.getI64IntegerAttr(axis));
  if (goesBackwards)
    op->setAttr(backwardsAttrName, builder.getUnitAttr());
  if (auto body = op->getRegion(0).getOps();
      llvm::hasNItems(body, 2) && body.begin()->getName().stripDialect() == "add")
    op->setAttr(sumAttrName, builder.getUnitAttr());
}

/// IREE makes a gather along one axis a read that does not clamp its indices.
void clampIndices(Operation *gather, RewriterBase &rewriter) {
  const SmallVector<int64_t> axes =
                                 numbersIn(textOf(gather, "dimension_numbers"), "start_index_map"),
                             slice = numbersOf(gather, "slice_sizes");
  if (gather->getNumOperands() != 2 || axes.size() != 1)
    return;
  auto source = dyn_cast<RankedTensorType>(gather->getOperand(0).getType());
  Value indices = gather->getOperand(1);
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(indices));
  if (!source || !element || std::ssize(slice) != source.getRank() || axes[0] < 0 ||
      axes[0] >= source.getRank() || source.isDynamicDim(axes[0]))
    return;
  auto bound = [&](int64_t value) {
    const APInt most = element.isUnsigned() ? APInt::getMaxValue(element.getWidth())
                                            : APInt::getSignedMaxValue(element.getWidth());
    auto scalar = DenseElementsAttr::get(RankedTensorType::get({}, element),
                                         APInt(element.getWidth(), most.getLimitedValue(value)));
    return rewriter
        .create(gather->getLoc(), rewriter.getStringAttr("stablehlo.constant"), {},
                scalar.getType(), rewriter.getNamedAttr("value", scalar))
        ->getResult(0);
  };
  gather->setOperand(
      1, rewriter
             .create(gather->getLoc(), rewriter.getStringAttr("stablehlo.clamp"),
                     {bound(0), indices, bound(source.getDimSize(axes[0]) - slice[axes[0]])},
                     indices.getType())
             ->getResult(0));
}

/// IREE cannot reverse unsigned integers.
void reverseWithoutSign(Operation *op, RewriterBase &rewriter) {
  if (op->getNumOperands() == 1 && op->getNumResults() == 1 &&
      isa<RankedTensorType>(op->getResult(0).getType()) &&
      op->getOperandTypes() == op->getResultTypes() &&
      getElementTypeOrSelf(op->getResult(0)).isUnsignedInteger())
    computeIn(
        rewriter.getIntegerType(getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth()), op,
        rewriter);
}

/// Over no axis it is its inputs, and over no element its initial values.
void removeIdleReduction(Operation *op, RewriterBase &rewriter) {
  const ValueRange inputs = op->getOperands().take_front(op->getNumResults());
  auto type = inputs.empty() ? nullptr : dyn_cast<RankedTensorType>(inputs[0].getType());
  if (numbersOf(op, "dimensions").empty() && inputs.getTypes() == op->getResultTypes())
    return rewriter.replaceOp(op, inputs);
  if (!type || !type.hasStaticShape() || type.getNumElements() > 0)
    return;
  SmallVector<Value> filled;
  for (auto [initial, result] :
       llvm::zip(op->getOperands().drop_front(inputs.size()), op->getResultTypes()))
    filled.push_back(rewriter
                         .create(op->getLoc(), rewriter.getStringAttr("stablehlo.broadcast_in_dim"),
                                 initial, result,
                                 rewriter.getNamedAttr("broadcast_dimensions",
                                                       rewriter.getDenseI64ArrayAttr({})))
                         ->getResult(0));
  rewriter.replaceOp(op, filled);
}

LogicalResult restateCustomCall(Operation *op, RewriterBase &rewriter) {
  auto named = op->getAttrOfType<StringAttr>("call_target_name");
  const StringRef target = named ? named.getValue() : "";
  if (llvm::is_contained({"Sharding", "LayoutConstraint", "annotate_device_placement"}, target) &&
      op->getOperandTypes() == op->getResultTypes()) {
    rewriter.replaceOp(op, op->getOperands());
  } else if (target == "mhlo.topk" && op->getNumResults() == 2) {
    rewriter.replaceOp(op, rewriter.create(op->getLoc(), rewriter.getStringAttr("chlo.top_k"),
                                           op->getOperands(), op->getResultTypes()));
  } else if (target.starts_with("check.") && op->use_empty()) {
    emitWarning(op->getLoc()) << "'" << target << "' is left out, so nothing is checked";
    rewriter.eraseOp(op);
  } else {
    return emitError(op->getLoc())
           << "this calls '" << target << "', which is in a library that Stairwell does not have";
  }
  return success();
}

} // namespace

LogicalResult prepareForConverter(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  return failure(module
                     .walk([&](Operation *op) -> WalkResult {
                       if (!isStablehlo(op))
                         return success();
                       rewriter.setInsertionPoint(op);
                       const StringRef name = op->getName().stripDialect();
                       if (name == "custom_call")
                         return restateCustomCall(op, rewriter);
                       if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>("decomposition");
                           callee && name == "composite")
                         rewriter.replaceOpWithNewOp<func::CallOp>(op, callee, op->getResultTypes(),
                                                                   op->getOperands());
                       else if (name == "optimization_barrier" &&
                                op->getOperandTypes() == op->getResultTypes())
                         rewriter.replaceOp(op, op->getOperands());
                       else if (llvm::is_contained({"dot", "dot_general", "convolution"}, name))
                         widenProduct(op, rewriter);
                       else if (name == "reverse")
                         reverseWithoutSign(op, rewriter);
                       else if (name == "gather")
                         clampIndices(op, rewriter);
                       else if (name == "reduce")
                         removeIdleReduction(op, rewriter);
                       else if (name == "reduce_window")
                         markScan(op, rewriter);
                       return success();
                     })
                     .wasInterrupted());
}

} // namespace stairwell::stablehlo
