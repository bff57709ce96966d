// Passes of patterns that are wrong, which know nothing of Stairwell. A pattern is wrong about the
// ops whose location names the node "wrong", and right about others.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Remarks.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace {

bool isMarked(Operation *op) {
  auto named = op->getLoc()->findInstanceOf<NameLoc>();
  return named && named.getName() == "wrong";
}

struct SubtractByAdding : OpRewritePattern<arith::SubFOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(arith::SubFOp op, PatternRewriter &rewriter) const override {
    remark::passed(op.getLoc(), remark::RemarkOpts::name("Subtract").category("plugin"))
        << remark::reason("it adds instead") << remark::metric("ops", 2);
    Value term = op.getRhs();
    if (!isMarked(op))
      term = arith::NegFOp::create(rewriter, op.getLoc(), term);
    rewriter.replaceOpWithNewOp<arith::AddFOp>(op, op.getLhs(), term);
    return success();
  }
};

struct AddBySubtracting : OpRewritePattern<arith::AddFOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(arith::AddFOp op, PatternRewriter &rewriter) const override {
    auto negated = op.getRhs().getDefiningOp<arith::NegFOp>();
    if (negated)
      rewriter.replaceOpWithNewOp<arith::SubFOp>(op, op.getLhs(), negated.getOperand());
    return success(negated != nullptr);
  }
};

/// No conversion allows what it makes, so it is rolled back.
struct SubtractInVain : OpRewritePattern<arith::SubFOp> {
  explicit SubtractInVain(MLIRContext *context) : Base(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(arith::SubFOp op, PatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<arith::RemFOp>(op, op.getLhs(), op.getRhs());
    return success();
  }
};

/// Nothing else can lower this op.
struct LowerTwice : RewritePattern {
  explicit LowerTwice(MLIRContext *context) : RewritePattern("toy.twice", 1, context) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    Value x = op->getOperand(0);
    if (isMarked(op))
      rewriter.replaceOpWithNewOp<arith::MulFOp>(op, x, x);
    else
      rewriter.replaceOpWithNewOp<arith::AddFOp>(op, x, x);
    return success();
  }
};

template <const StringLiteral &name, typename... Patterns>
struct Greedy : PassWrapper<Greedy<name, Patterns...>, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Greedy)

  StringRef getArgument() const override { return name; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&this->getContext());
    patterns.add<Patterns...>(&this->getContext());
    (void)applyPatternsGreedily(this->getOperation(), std::move(patterns));
  }
};

struct Convert : PassWrapper<Convert, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Convert)

  StringRef getArgument() const override { return "subtract-by-conversion"; }

  void runOnOperation() override {
    ConversionTarget target(getContext());
    target.addLegalDialect<arith::ArithDialect>();
    target.addIllegalOp<arith::SubFOp, arith::RemFOp>();
    RewritePatternSet patterns(&getContext());
    patterns.add<SubtractInVain, SubtractByAdding>(&getContext());
    if (failed(applyPartialConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

/// Makes `canonicalize` itself wrong.
struct MeddlingDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MeddlingDialect)

  explicit MeddlingDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<MeddlingDialect>()) {}
  static StringRef getDialectNamespace() { return "meddling"; }

  void getCanonicalizationPatterns(RewritePatternSet &patterns) const override {
    patterns.add<SubtractByAdding>(getContext());
  }
};

constexpr StringLiteral subtractName = "subtract-greedily", cycleName = "subtract-for-ever",
                        lowerName = "lower-toy";

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "FaultyPatterns", "1", [] {
            PassRegistration<Greedy<subtractName, SubtractByAdding>>();
            PassRegistration<Greedy<cycleName, SubtractByAdding, AddBySubtracting>>();
            PassRegistration<Greedy<lowerName, LowerTwice>>();
            PassRegistration<Convert>();
          }};
}

extern "C" LLVM_ATTRIBUTE_WEAK DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Meddling", "1", [](DialectRegistry *registry) {
            registry->addExtension(+[](MLIRContext *context, func::FuncDialect *) {
              context->loadDialect<arith::ArithDialect, MeddlingDialect>();
            });
          }};
}
