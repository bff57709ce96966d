#include "compiler_core/kernel/ir/Attention.h"

#include "compiler_core/support/errors/Files.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// Null unless `value` is made by an `Op`.
template <typename Op>
Value operandOf(Value value, unsigned position = 0) {
  Operation *op = value ? value.getDefiningOp<Op>() : nullptr;
  return op ? op->getOperand(position) : nullptr;
}

template <typename Op>
Value through(Value value) {
  Value source = operandOf<Op>(value);
  return source ? source : value;
}

/// The one term of a fold of all keys, or null.
Value termOf(Value value, arith::AtomicRMWKind kind, unsigned key) {
  auto fold = value ? value.getDefiningOp<FoldOp>() : nullptr;
  return fold && fold.getKind() == kind && fold.getTerms().size() == 1 && !fold.getWhere() &&
                 dimsOf(fold.getOver()) == Dims{key}
             ? fold.getTerms().front()
             : nullptr;
}

/// The x of `isnan(x) ? 0 : x`, or null.
Value withNans(Value value) {
  auto select = value.getDefiningOp<arith::SelectOp>();
  auto test = select ? select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr;
  bool dropsNans = test && test.getPredicate() == arith::CmpFPredicate::UNE &&
                   test.getLhs() == test.getRhs() && test.getLhs() == select.getFalseValue() &&
                   matchPattern(select.getTrueValue(), m_AnyZeroFloat());
  return dropsNans ? select.getFalseValue() : nullptr;
}

/// The x of `exp(x - max(x)) * (1 / sum)`, or null.
Value scoreOf(Value weight, unsigned key) {
  Value power = operandOf<arith::MulFOp>(weight), scale = operandOf<arith::MulFOp>(weight, 1);
  Value one = operandOf<arith::DivFOp>(scale);
  Value sum = through<arith::TruncFOp>(operandOf<arith::DivFOp>(scale, 1));
  Value lowered = operandOf<math::ExpOp>(power), score = operandOf<arith::SubFOp>(lowered);
  bool isSoftmax =
      score && one && matchPattern(one, m_OneFloat()) &&
      through<arith::ExtFOp>(termOf(sum, arith::AtomicRMWKind::addf, key)) == power &&
      termOf(operandOf<arith::SubFOp>(lowered, 1), arith::AtomicRMWKind::maximumf, key) == score;
  return isSoftmax ? score : nullptr;
}

bool isPlain(DotOp dot) {
  return dot && dot.getType().isF32() && dot.getOver().size() == 1 && !dot.getWhere();
}

} // namespace

std::optional<ScaledRead> ScaledRead::of(Value value) {
  if (auto read = value.getDefiningOp<ReadOp>())
    return ScaledRead{read, {}};
  auto product = value.getDefiningOp<arith::MulFOp>();
  FloatAttr scale;
  if (!product || !product.getLhs().getDefiningOp<ReadOp>() ||
      !matchPattern(product.getRhs(), m_Constant(&scale)) ||
      !(std::abs(scale.getValueAsDouble()) <= 1))
    return std::nullopt;
  return ScaledRead{product.getLhs().getDefiningOp<ReadOp>(), product.getRhs()};
}

llvm::Expected<Attention> Attention::of(const Formula &formula) {
  Attention own;
  if (formula.folds.size() == 4) {
    own.products = dyn_cast<DotOp>(formula.folds.front());
    own.output = dyn_cast<DotOp>(formula.folds.back());
  }
  if (!isPlain(own.products) || !isPlain(own.output))
    return badInput("attention needs two dots of f32, each over one dimension, around a softmax");
  own.depth = dimsOf(own.products.getOver()).front();
  own.key = dimsOf(own.output.getOver()).front();
  Value weight = own.output.getLeft(), query = own.products.getLeft();
  own.dropsNans = bool(withNans(weight));
  own.score = scoreOf(own.dropsNans ? withNans(weight) : weight, own.key);
  if (!own.score)
    return badInput("attention's weights must be a softmax along its keys");

  std::optional<ScaledRead> keys = ScaledRead::of(own.products.getRight());
  own.values = own.output.getRight().getDefiningOp<ReadOp>();
  if (!keys || !own.values)
    return badInput("attention must read its keys and its values");
  own.keys = *keys;
  auto columns = llvm::filter_to_vector(formula.outer,
                                        [&](unsigned dim) { return !formula.varies(weight, dim); });
  auto isQuery = [&](unsigned dim) {
    return formula.varies(weight, dim) && !formula.varies(own.keys.read, dim) &&
           !formula.varies(own.values, dim);
  };
  auto queries = llvm::filter_to_vector(formula.outer, isQuery);
  auto leaks = [&](Value yielded) { return formula.varies(yielded, formula.inner); };
  if (columns.size() != 1 || queries.empty() || own.depth == own.key ||
      formula.varies(query, {own.key, columns.front()}) || formula.varies(own.score, own.depth) ||
      formula.varies(own.keys.read, columns.front()) || formula.varies(own.values, own.depth) ||
      llvm::any_of(formula.op.getYielded(), leaks))
    return badInput("attention needs a dimension of queries, and one of its values' columns");
  own.column = columns.front();
  own.query = queries.back();
  own.batch = llvm::filter_to_vector<4>(
      formula.outer, [&](unsigned dim) { return dim != own.query && dim != own.column; });

  for (unsigned dim : {own.depth, own.column})
    if (formula.pointsOf(dim) < 1 || formula.pointsOf(dim) > largestHead)
      return badInput("attention's heads must have a constant size of at most {0}", largestHead);
  for (GuardOp guard : formula.op.getBody().getOps<GuardOp>())
    for (Value part : formula.partsOf(guard->getOperands(), /*entersGuards=*/true))
      if (part == own.products || part == own.output)
        return badInput("attention's dots cannot be behind a guard");
  return own;
}

} // namespace stairwell::kernel
