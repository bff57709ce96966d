#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <numbers>

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_APPROXIMATEMATH
#define GEN_PASS_DEF_APPROXIMATEMATH
#include "compiler_core/loops/approximate_math/Pass.h.inc"

namespace {

/// On a call of the C library that is there on purpose.
constexpr StringLiteral exactAttrName = "krnl.exact";

Value constantLike(ImplicitLocOpBuilder &builder, Value like, double value) {
  auto type = cast<VectorType>(like.getType());
  Type element = type.getElementType();
  TypedAttr scalar = isa<FloatType>(element) ? TypedAttr(builder.getFloatAttr(element, value))
                                             : builder.getIntegerAttr(element, value);
  return arith::ConstantOp::create(builder, DenseElementsAttr::get(type, scalar));
}

/// Coefficients go from the highest power down.
Value polynomial(ImplicitLocOpBuilder &builder, Value x, ArrayRef<double> coefficients) {
  Value sum = constantLike(builder, x, coefficients.front());
  for (double coefficient : coefficients.drop_front())
    sum = math::FmaOp::create(builder, sum, x, constantLike(builder, x, coefficient));
  return sum;
}

/// x P(x^2) / Q(x^2), a minimax fit of the relative error. It takes a third of the ops of MLIR's
/// three pieces, and a GELU follows half of a transformer's arithmetic.
void approximateErf(math::ErfOp op) {
  constexpr double roundsToOne = 3.85;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value x = op.getOperand();
  Value square = arith::MulFOp::create(builder, x, x);
  Value above = arith::MulFOp::create(builder, x,
                                      polynomial(builder, square,
                                                 {2.10825715e-6, 2.8567636e-4, 3.67402309e-3,
                                                  0.0524799936, 0.187899932, 1.12837911}));
  Value below = polynomial(
      builder, square, {3.87317596e-5, 1.14552234e-3, 0.0147850793, 0.113129877, 0.499854863, 1});
  Value quotient = arith::DivFOp::create(builder, above, below);
  Value isSaturated = arith::CmpFOp::create(builder, arith::CmpFPredicate::OGT, square,
                                            constantLike(builder, x, roundsToOne * roundsToOne));
  Value sign = math::CopySignOp::create(builder, constantLike(builder, x, 1), x);
  op.replaceAllUsesWith(arith::SelectOp::create(builder, isSaturated, sign, quotient).getResult());
  op.erase();
}

/// With n the whole part of x / ln 2, this is 2^n times a minimax fit of exp(x - n ln 2). That
/// split lets the exponent's bits overflow to infinity and underflow to 0 by themselves, so it
/// takes two thirds of the ops of MLIR's.
void approximateExp(math::ExpOp op) {
  constexpr double ln2High = 0.693359375, ln2Low = std::numbers::ln2 - ln2High;
  // Adding it rounds, and leaves the biased n in the low bits.
  constexpr double anchor = 0x1.8p23 + 127;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value x = op.getOperand();
  auto constant = [&](double value) { return constantLike(builder, x, value); };
  for (auto [beyond, limit] :
       {std::pair(arith::CmpFPredicate::OLT, -87.5), {arith::CmpFPredicate::OGT, 89}}) {
    Value bound = constant(limit);
    x = arith::SelectOp::create(builder, arith::CmpFOp::create(builder, beyond, x, bound), bound,
                                x);
  }
  // Not quite a half, so that exp(0) is exactly 1.
  Value lowered = polynomial(builder, x, {std::numbers::log2e, -0.4999999});
  Value anchored = arith::AddFOp::create(builder, lowered, constant(anchor));
  Value n = arith::SubFOp::create(builder, anchored, constant(anchor));
  Value rest = math::FmaOp::create(builder, n, constant(-ln2High), x);
  rest = math::FmaOp::create(builder, n, constant(-ln2Low), rest);
  Value bits = arith::BitcastOp::create(
      builder, cast<VectorType>(x.getType()).clone(builder.getI32Type()), anchored);
  bits = arith::ShLIOp::create(builder, bits, constantLike(builder, bits, 23));
  Value fit = polynomial(builder, rest,
                         {0.0116694565, 0.0390625159, 0.167554968, 0.499870824, 1.00000596, 1});
  op.replaceAllUsesWith(
      arith::MulFOp::create(builder, fit, arith::BitcastOp::create(builder, x.getType(), bits))
          .getResult());
  op.erase();
}

/// Sinh or cosh. Returns the exponential that they are made of, which is of half the operand, so
/// that it overflows no earlier than the result.
math::ExpOp expandHyperbolic(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value x = op->getOperand(0);
  Value half = constantLike(builder, x, 0.5);
  Value size = math::AbsFOp::create(builder, x);
  auto root = math::ExpOp::create(builder, arith::MulFOp::create(builder, size, half));
  Value rising = arith::MulFOp::create(builder, arith::MulFOp::create(builder, root, half), root);
  Value falling = arith::DivFOp::create(builder, constantLike(builder, x, 0.25), rising);
  Value result;
  if (isa<math::CoshOp>(op)) {
    result = arith::AddFOp::create(builder, rising, falling);
  } else {
    // The difference cancels near 0, where Taylor's series does not.
    Value square = arith::MulFOp::create(builder, x, x);
    Value series = arith::MulFOp::create(
        builder, x, polynomial(builder, square, {1. / 362880, 1. / 5040, 1. / 120, 1. / 6, 1}));
    Value large =
        math::CopySignOp::create(builder, arith::SubFOp::create(builder, rising, falling), x);
    Value isSmall = arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, size,
                                          constantLike(builder, x, 1));
    result = arith::SelectOp::create(builder, isSmall, series, large);
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
  return root;
}

/// MLIR's polynomial takes a subnormal for the least normal number, so those are scaled up first.
void scaleSubnormals(math::LogOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value x = op.getOperand();
  Value isTiny = arith::CmpFOp::create(builder, arith::CmpFPredicate::OLT, x,
                                       constantLike(builder, x, std::numeric_limits<float>::min()));
  auto ifTiny = [&](double yes, double no) {
    return arith::SelectOp::create(builder, isTiny, constantLike(builder, x, yes),
                                   constantLike(builder, x, no));
  };
  op.setOperand(arith::MulFOp::create(builder, x, ifTiny(0x1p24, 1)));
  builder.setInsertionPointAfter(op);
  auto corrected = arith::SubFOp::create(builder, op, ifTiny(24 * std::numbers::ln2, 0));
  op.getResult().replaceAllUsesExcept(corrected, corrected);
}

/// The sine of x + quarters * pi / 2. The nearest multiple of pi / 2 is taken off in f64, which
/// MLIR's own polynomial does in f32 and so loses all digits near a root.
Value shiftedSine(ImplicitLocOpBuilder &builder, Value x, int quarters) {
  constexpr double halfPiRest = 6.123233995736766e-17;
  auto type = cast<VectorType>(x.getType());
  Value wide = arith::ExtFOp::create(builder, type.clone(builder.getF64Type()), x);
  auto constant = [&](double value) { return constantLike(builder, wide, value); };
  Value turns = math::RoundEvenOp::create(
      builder, arith::MulFOp::create(builder, wide, constant(2 * std::numbers::inv_pi)));
  Value rest = math::FmaOp::create(builder, turns, constant(-std::numbers::pi / 2), wide);
  rest = math::FmaOp::create(builder, turns, constant(-halfPiRest), rest);
  rest = arith::TruncFOp::create(builder, type, rest);

  // Taylor's series, for |rest| <= pi / 4.
  Value square = arith::MulFOp::create(builder, rest, rest);
  Value sine = arith::MulFOp::create(
      builder, rest, polynomial(builder, square, {1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1}));
  Value cosine = polynomial(builder, square, {1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1});

  Value quadrant = arith::FPToSIOp::create(builder, type.clone(builder.getI32Type()), turns);
  quadrant =
      builder.createOrFold<arith::AddIOp>(quadrant, constantLike(builder, quadrant, quarters));
  auto hasBit = [&](int bit) {
    Value masked = arith::AndIOp::create(builder, quadrant, constantLike(builder, quadrant, bit));
    return arith::CmpIOp::create(builder, arith::CmpIPredicate::ne, masked,
                                 constantLike(builder, quadrant, 0));
  };
  Value size = arith::SelectOp::create(builder, hasBit(1), cosine, sine);
  Value negated = arith::NegFOp::create(builder, size);
  return arith::SelectOp::create(builder, hasBit(2), negated, size);
}

void approximateSine(Operation *op) {
  constexpr double largestReducible = 1e9;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value x = op->getOperand(0);
  Value size = math::AbsFOp::create(builder, x);
  Value isHuge = arith::CmpFOp::create(builder, arith::CmpFPredicate::UGT, size,
                                       constantLike(builder, x, largestReducible));
  auto choice = scf::IfOp::create(
      builder, vector::ReductionOp::create(builder, vector::CombiningKind::OR, isHuge),
      [&](OpBuilder &, Location) {
        Operation *exact = builder.clone(*op);
        exact->setAttr(exactAttrName, builder.getUnitAttr());
        scf::YieldOp::create(builder, exact->getResults());
      },
      [&](OpBuilder &, Location) {
        scf::YieldOp::create(builder, shiftedSine(builder, x, isa<math::CosOp>(op) ? 1 : 0));
      });
  op->replaceAllUsesWith(choice);
  op->erase();
}

struct ApproximateMathPass : impl::ApproximateMathBase<ApproximateMathPass> {
  void runOnOperation() override {
    SmallVector<Operation *> functions;
    getOperation().walk([&](Operation *op) {
      if (!isa<math::MathDialect>(op->getDialect()) || op->hasAttr(exactAttrName))
        return;
      auto type = dyn_cast<VectorType>(op->getResult(0).getType());
      if (!type || type.getRank() != 1 || !type.getElementType().isF32())
        return;
      RewriteStep step(isa<math::LogOp>(op) ? "ScaleSubnormals" : "ExpandFunction", op);
      if (!isa<math::LogOp, math::SinOp, math::CosOp, math::ErfOp, math::ExpOp, math::SinhOp,
               math::CoshOp>(op))
        step.cancel();
      if (auto logarithm = dyn_cast<math::LogOp>(op))
        scaleSubnormals(logarithm);
      if (isa<math::SinOp, math::CosOp>(op))
        approximateSine(op);
      else if (auto erf = dyn_cast<math::ErfOp>(op))
        approximateErf(erf);
      else if (isa<math::SinhOp, math::CoshOp>(op))
        approximateExp(expandHyperbolic(op));
      else if (auto power = dyn_cast<math::ExpOp>(op))
        approximateExp(power);
      else
        functions.push_back(op);
    });

    RewritePatternSet patterns(&getContext());
    populateMathPolynomialApproximationPatterns(patterns, [](StringRef name) {
      name.consume_front("math.");
      return llvm::is_contained<StringRef>({"exp", "expm1", "log", "log1p", "tanh"}, name);
    });
    GreedyRewriteConfig config;
    config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps).enableConstantCSE(false);
    if (failed(applyOpPatternsGreedily(functions, std::move(patterns), config)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
