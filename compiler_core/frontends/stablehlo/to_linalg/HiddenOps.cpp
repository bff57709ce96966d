#include "compiler_core/frontends/stablehlo/to_linalg/HiddenOps.h"

#include "compiler_core/frontends/linalg/Signless.h"
#include "compiler_core/frontends/stablehlo/Attributes.h"
#include "compiler_core/frontends/stablehlo/Converter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell::stablehlo {
namespace {

constexpr StringLiteral prefix = "stairwell.hidden.";

bool isConstant(Operation *op) {
  return op && op->getName().getStringRef() == "stablehlo.constant";
}

bool isKeptBack(Operation *op) {
  if (isConstant(op)) {
    auto value = op->getAttrOfType<ElementsAttr>("value");
    return value && (isa<DenseResourceElementsAttr>(value) ||
                     (!value.isSplat() && value.getNumElements() > 64));
  }
  return isStablehlo(op) && llvm::all_of(op->getRegions(), std::mem_fn(&Region::hasOneBlock)) &&
         (op->hasAttr(scanAxisAttrName) ||
          llvm::is_contained(
              {"while", "if", "case", "scatter", "sort", "top_k", "fft", "select_and_scatter"},
              op->getName().stripDialect()));
}

/// Whose sign matters to the op's lowering: top-k's values, or a scatter's indices.
bool hasUnsignedKeys(Operation *op) {
  return op->getNumOperands() > 0 &&
         getElementTypeOrSelf(op->getOperand(op->getNumOperands() / 2)).isUnsignedInteger();
}

void outline(Region &region, StringRef name, ArrayRef<Value> used, OpBuilder &atTop) {
  Operation *end = &region.front().back();
  for (Value value : used)
    replaceAllUsesInRegionWith(value, region.addArgument(value.getType(), value.getLoc()), region);
  auto function = func::FuncOp::create(
      atTop, region.getLoc(), name,
      atTop.getFunctionType(region.getArgumentTypes(), end->getOperandTypes()));
  function.getBody().takeBody(region);
  IRRewriter rewriter(end);
  rewriter.replaceOpWithNewOp<func::ReturnOp>(end, end->getOperands());
}

} // namespace

HiddenOps::HiddenOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isKeptBack(op))
      ops.push_back(op);
  });
  for (Operation *op : ops)
    hide(op, module);
}

void HiddenOps::hide(Operation *op, ModuleOp module) {
  const std::string name = (prefix + Twine(hidden.size())).str();
  Hidden &kept = hidden
                     .try_emplace(name, Hidden{op->getName(), op->getDiscardableAttrDictionary(),
                                               op->getNumOperands()})
                     .first->second;
  if (auto properties = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    kept.attributes.append(properties.getValue());
  if (hasUnsignedKeys(op))
    kept.attributes.set(unsignedAttrName, UnitAttr::get(op->getContext()));

  SetVector<Value> used;
  getUsedValuesDefinedAbove(op->getRegions(), used);
  // Some patterns need to see a constant.
  used.remove_if([&](Value value) {
    if (!isConstant(value.getDefiningOp()) || isKeptBack(value.getDefiningOp()))
      return false;
    for (Region &region : op->getRegions())
      replaceAllUsesInRegionWith(
          value, OpBuilder(region).clone(*value.getDefiningOp())->getResult(0), region);
    return true;
  });
  OpBuilder atTop = OpBuilder::atBlockEnd(module.getBody());
  for (Region &region : op->getRegions())
    outline(region, kept.regions.emplace_back((name + "." + Twine(region.getRegionNumber())).str()),
            used.getArrayRef(), atTop);

  SmallVector<Value> operands = op->getOperands();
  llvm::append_range(operands, used);
  auto declared = func::FuncOp::create(
      atTop, op->getLoc(), name, atTop.getFunctionType(TypeRange(operands), op->getResultTypes()));
  declared.setPrivate();
  IRRewriter(op).replaceOpWithNewOp<func::CallOp>(op, declared, operands);
}

void HiddenOps::restoreUnder(Operation *root, const SymbolTable &functions) const {
  root->walk([&](func::CallOp call) {
    auto found = hidden.find(call.getCallee());
    if (found == hidden.end())
      return;
    const Hidden &kept = found->second;
    IRRewriter rewriter(call);
    if (kept.name.stripDialect() == "constant") {
      rewriter.replaceOpWithNewOp<arith::ConstantOp>(
          call, withoutSign(cast<ElementsAttr>(kept.attributes.get("value"))));
      return;
    }
    OperationState state(call.getLoc(), kept.name, call.getOperands().take_front(kept.operands),
                         call.getResultTypes(), kept.attributes.getAttrs());
    ValueRange used = call.getOperands().drop_front(kept.operands);
    for (const std::string &name : kept.regions) {
      Region &body = functions.lookup<func::FuncOp>(name).getBody(), *region = state.addRegion();
      IRMapping copies;
      copies.map(body.getArguments().take_back(used.size()), used);
      body.cloneInto(region, copies);
      Operation *end = &region->back().back();
      OpBuilder(end).create(end->getLoc(), rewriter.getStringAttr("stablehlo.return"),
                            end->getOperands());
      end->erase();
    }
    Operation *restored = rewriter.create(state);
    rewriter.replaceOp(call, restored);
    restoreUnder(restored, functions);
  });
}

void HiddenOps::restoreIn(ModuleOp converted) const {
  SmallVector<func::FuncOp> helpers, own;
  for (func::FuncOp function : converted.getOps<func::FuncOp>())
    (function.getName().starts_with(prefix) ? helpers : own).push_back(function);
  const SymbolTable functions(converted);
  for (func::FuncOp function : own)
    restoreUnder(function, functions);
  for (func::FuncOp function : helpers)
    function.erase();
}

} // namespace stairwell::stablehlo
