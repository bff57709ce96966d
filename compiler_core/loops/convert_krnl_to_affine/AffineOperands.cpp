#include "compiler_core/loops/convert_krnl_to_affine/AffineOperands.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::affine;

namespace stairwell {
namespace {

/// Bounds the search through index arithmetic, whose shared operands could make it exponential.
constexpr int deepestArithmetic = 8;

bool isAffineInDims(AffineExpr expr) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return true;
  bool linear = expr.getKind() == AffineExprKind::Add || binary.getRHS().isSymbolicOrConstant() ||
                (expr.getKind() == AffineExprKind::Mul && binary.getLHS().isSymbolicOrConstant());
  return linear && isAffineInDims(binary.getLHS()) && isAffineInDims(binary.getRHS());
}

/// A map with its operands, restated over values that are valid in one affine scope.
class RestatedMap {
public:
  RestatedMap(Operation *op, AffineMap original, ValueRange inputs) : scope(getAffineScope(op)) {
    SmallVector<AffineExpr> exprs;
    for (Value input : inputs)
      if (!exprs.emplace_back(exprOf(input, deepestArithmetic)))
        return;
    ArrayRef<AffineExpr> all = exprs;
    AffineMap restated = original.replaceDimsAndSymbols(all.take_front(original.getNumDims()),
                                                        all.drop_front(original.getNumDims()),
                                                        dims.size(), symbols.size());
    if (!llvm::all_of(restated.getResults(), isAffineInDims))
      return;
    map = restated;
    llvm::append_range(operands, llvm::concat<const Value>(dims, symbols));
  }

  /// Null if an operand is not affine.
  AffineMap map;
  SmallVector<Value> operands;

private:
  static unsigned positionIn(SmallVector<Value> &list, Value value) {
    if (!llvm::is_contained(list, value))
      list.push_back(value);
    return llvm::find(list, value) - list.begin();
  }

  AffineExpr exprOf(Value value, int depth) {
    MLIRContext *context = value.getContext();
    if (std::optional<int64_t> constant = getConstantIntValue(value))
      return getAffineConstantExpr(*constant, context);
    if (isValidSymbol(value, scope))
      return getAffineSymbolExpr(positionIn(symbols, value), context);
    if (isValidDim(value, scope))
      return getAffineDimExpr(positionIn(dims, value), context);
    Operation *op = value.getDefiningOp();
    if (depth == 0 || !isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
      return {};
    AffineExpr left = exprOf(op->getOperand(0), depth - 1);
    AffineExpr right = exprOf(op->getOperand(1), depth - 1);
    if (!left || !right)
      return {};
    return isa<arith::AddIOp>(op)   ? left + right
           : isa<arith::SubIOp>(op) ? left - right
                                    : left * right;
  }

  Region *scope;
  SmallVector<Value> dims, symbols;
};

bool restate(AffineForOp loop) {
  RestatedMap lower(loop, loop.getLowerBoundMap(), loop.getLowerBoundOperands());
  RestatedMap upper(loop, loop.getUpperBoundMap(), loop.getUpperBoundOperands());
  if (!lower.map || !upper.map)
    return false;
  loop.setLowerBound(lower.operands, lower.map);
  loop.setUpperBound(upper.operands, upper.map);
  return true;
}

bool restate(AffineParallelOp loop) {
  RestatedMap lower(loop, loop.getLowerBoundsMap(), loop.getLowerBoundsOperands());
  RestatedMap upper(loop, loop.getUpperBoundsMap(), loop.getUpperBoundsOperands());
  if (!lower.map || !upper.map)
    return false;
  loop.setLowerBounds(lower.operands, lower.map);
  loop.setUpperBounds(upper.operands, upper.map);
  return true;
}

bool restate(AffineIfOp branch) {
  IntegerSet set = branch.getIntegerSet();
  RestatedMap constraints(
      branch,
      AffineMap::get(set.getNumDims(), set.getNumSymbols(), set.getConstraints(), set.getContext()),
      branch.getOperands());
  AffineMap map = constraints.map;
  if (map)
    branch.setConditional(
        IntegerSet::get(map.getNumDims(), map.getNumSymbols(), map.getResults(), set.getEqFlags()),
        constraints.operands);
  return bool(map);
}

/// Loads, stores, apply, min and max all end in the operands of their attribute `map`.
bool restateTrailingOperands(Operation *op) {
  auto attr = op->getAttrOfType<AffineMapAttr>("map");
  if (!attr)
    return true;
  unsigned count = attr.getValue().getNumInputs(), first = op->getNumOperands() - count;
  RestatedMap restated(op, attr.getValue(), op->getOperands().drop_front(first));
  if (!restated.map)
    return false;
  op->setAttr("map", AffineMapAttr::get(restated.map));
  op->setOperands(first, count, restated.operands);
  return true;
}

bool restate(Operation *op) {
  if (auto loop = dyn_cast<AffineForOp>(op))
    return restate(loop);
  if (auto loop = dyn_cast<AffineParallelOp>(op))
    return restate(loop);
  if (auto branch = dyn_cast<AffineIfOp>(op))
    return restate(branch);
  return restateTrailingOperands(op);
}

void lowerToStandard(Operation *op, PatternApplicator &patterns) {
  PatternRewriter rewriter(op->getContext());
  auto lower = [&](Operation *affineOp) {
    rewriter.setInsertionPoint(affineOp);
    (void)patterns.matchAndRewrite(affineOp, rewriter);
  };
  DictionaryAttr marks = op->getDiscardableAttrDictionary();
  SmallVector<Block *> bodies;
  for (Region &region : op->getRegions())
    if (!region.empty())
      bodies.push_back(&region.front());
  lower(op);
  for (Block *body : bodies) {
    body->getParentOp()->setDiscardableAttrs(marks);
    if (isa<AffineYieldOp>(body->back()))
      lower(&body->back());
  }
}

} // namespace

void repairAffineOperands(Operation *function, const FrozenRewritePatternSet &affineToStandard) {
  // In program order, since lowering one op makes what it defines invalid for later ones.
  SmallVector<Operation *> ops;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa_and_present<AffineDialect>(op->getDialect()) && !isa<AffineYieldOp>(op))
      ops.push_back(op);
  });
  PatternApplicator patterns(affineToStandard);
  patterns.applyDefaultCostModel();
  for (Operation *op : ops)
    if (!restate(op))
      lowerToStandard(op, patterns);
}

} // namespace stairwell
