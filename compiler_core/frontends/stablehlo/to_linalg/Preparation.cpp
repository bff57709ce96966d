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

/// The converters would multiply in the operands' type, and round after every term.
void widenProduct(Operation *op, RewriterBase &rewriter) {
  if (op->getNumResults() != 1 || !isa<RankedTensorType>(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<RankedTensorType>))
    return;
  Value result = op->getResult(0);
  const Type stated = getElementTypeOrSelf(result);
  const Type wide = isa<FloatType>(stated) && stated.getIntOrFloatBitWidth() < 32
                        ? rewriter.getF32Type()
                        : stated;
  for (OpOperand &operand : op->getOpOperands())
    operand.set(convert(rewriter, op->getLoc(), operand.get(), wide));
  result.setType(cast<ShapedType>(result.getType()).clone(wide));
  rewriter.setInsertionPointAfter(op);
  if (Value narrow = convert(rewriter, op->getLoc(), result, stated); narrow != result)
    result.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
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
                       else if (name == "reduce_window")
                         markScan(op, rewriter);
                       return success();
                     })
                     .wasInterrupted());
}

} // namespace stairwell::stablehlo
