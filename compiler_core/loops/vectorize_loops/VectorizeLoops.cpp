#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/loops/vectorize_loops/WideIteration.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_VECTORIZELOOPS
#define GEN_PASS_DEF_VECTORIZELOOPS
#include "compiler_core/loops/vectorize_loops/Pass.h.inc"

namespace {

/// Replaces a loop by whole vectors of iterations and one more for the rest.
class VectorLoop {
public:
  VectorLoop(scf::ForOp loop, const Lanes &lanes)
      : builder(loop), loc(loop.getLoc()), loop(loop), lanes(lanes), totals(loop.getInitArgs()) {}

  void build(int64_t width) {
    Value begin = loop.getLowerBound();
    Value count = builder.createOrFold<arith::SubIOp>(loc, loop.getUpperBound(), begin);
    count = builder.createOrFold<arith::MaxSIOp>(loc, count, index(0));
    Value rest = builder.createOrFold<arith::RemUIOp>(loc, count, index(width));
    Value whole = builder.createOrFold<arith::SubIOp>(loc, count, rest);
    Value end = builder.createOrFold<arith::AddIOp>(loc, begin, whole);
    if (!isZeroInteger(whole))
      buildWholeVectors(begin, end, width);
    if (std::optional<int64_t> known = getConstantIntValue(rest))
      buildKnownRest(end, *known);
    else
      buildUnknownRest(end, rest, width);
    loop->replaceAllUsesWith(totals);
    loop.erase();
  }

private:
  void buildWholeVectors(Value begin, Value end, int64_t width) {
    auto wide = scf::ForOp::create(builder, loc, begin, end, index(width), identities(width),
                                   [&](OpBuilder &, Location, Value first, ValueRange carried) {
                                     WideIteration iteration(builder, lanes, width, nullptr);
                                     scf::YieldOp::create(builder, loc,
                                                          iteration.build(loop, first, carried));
                                   });
    totals = addedToTotals(wide.getResults());
  }

  void buildKnownRest(Value first, int64_t rest) {
    if (rest == 0)
      return;
    auto width = static_cast<int64_t>(llvm::PowerOf2Ceil(rest));
    totals = buildOnce(first, width, rest == width ? nullptr : firstLanes(index(rest), width));
  }

  void buildUnknownRest(Value first, Value rest, int64_t width) {
    auto guard = scf::IfOp::create(
        builder, loc, arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::ne, rest, index(0)),
        [&](OpBuilder &, Location) {
          scf::YieldOp::create(builder, loc, buildOnce(first, width, firstLanes(rest, width)));
        },
        [&](OpBuilder &, Location) { scf::YieldOp::create(builder, loc, totals); });
    totals = guard.getResults();
  }

  SmallVector<Value> buildOnce(Value first, int64_t width, Value mask) {
    return addedToTotals(
        WideIteration(builder, lanes, width, mask).build(loop, first, identities(width)));
  }

  SmallVector<Value> identities(int64_t width) {
    return llvm::map_to_vector(llvm::seq(loop.getNumResults()), [&](unsigned position) -> Value {
      TypedAttr identity = *arith::getNeutralElement(combinerOf(loop, position));
      auto type = VectorType::get(width, identity.getType());
      return arith::ConstantOp::create(builder, loc, DenseElementsAttr::get(type, identity));
    });
  }

  /// Folds each vector in halves, so the order is fixed and the chain of dependent ops is short.
  SmallVector<Value> addedToTotals(ValueRange vectors) {
    SmallVector<Value> sums;
    for (auto [position, total] : llvm::enumerate(totals)) {
      Operation *combiner = combinerOf(loop, position);
      Value folded = vectors[position];
      for (int64_t half = cast<VectorType>(folded.getType()).getNumElements() / 2; half;
           half /= 2) {
        auto part = [&](int64_t from) {
          return vector::ShuffleOp::create(builder, loc, folded, folded,
                                           llvm::to_vector(llvm::seq(from, from + half)));
        };
        Value low = part(0);
        folded = combine(combiner, low, part(half));
      }
      sums.push_back(combine(combiner, total, vector::ExtractOp::create(builder, loc, folded, 0)));
    }
    return sums;
  }

  Value combine(Operation *combiner, Value left, Value right) {
    Operation *copy = builder.clone(*combiner);
    copy->setOperands({left, right});
    copy->getResult(0).setType(left.getType());
    return copy->getResult(0);
  }

  Value firstLanes(Value count, int64_t width) {
    return vector::CreateMaskOp::create(builder, loc, VectorType::get(width, builder.getI1Type()),
                                        count);
  }

  Value index(int64_t value) { return arith::ConstantIndexOp::create(builder, loc, value); }

  OpBuilder builder;
  Location loc;
  scf::ForOp loop;
  const Lanes &lanes;
  SmallVector<Value> totals;
};

struct VectorizeLoopsPass : impl::VectorizeLoopsBase<VectorizeLoopsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateAffineToStdConversionPatterns(patterns);
    FrozenRewritePatternSet affineToScf(std::move(patterns));

    SmallVector<Operation *> marked;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!isa<affine::AffineForOp, scf::ForOp>(op) ||
          !op->hasAttrOfType<IntegerAttr>(krnl::vectorizeAttrName))
        return WalkResult::advance();
      marked.push_back(op);
      return WalkResult::skip();
    });
    for (Operation *op : marked) {
      RewriteStep step("VectorizeLoop", op);
      int64_t width = cast<IntegerAttr>(op->removeAttr(krnl::vectorizeAttrName)).getInt();
      scf::ForOp loop = withoutAffineOps(op, affineToScf);
      if (!loop)
        return signalPassFailure();
      Lanes lanes(loop);
      if (!lanes.obstacle().empty())
        mlir::emitRemark(loop.getLoc()) << "this loop stays scalar: " << lanes.obstacle();
      else if (width > 1)
        VectorLoop(loop, lanes).build(llvm::bit_floor<uint64_t>(width));
    }
  }

  /// Leaves one form of loop, condition, load and store to widen.
  scf::ForOp withoutAffineOps(Operation *loop, const FrozenRewritePatternSet &affineToScf) {
    ConversionTarget target(getContext());
    target.addIllegalDialect<affine::AffineDialect>();
    target.addLegalDialect<arith::ArithDialect, memref::MemRefDialect, scf::SCFDialect,
                           vector::VectorDialect>();
    Operation *following = loop->getNextNode();
    if (failed(applyPartialConversion(loop, target, affineToScf)))
      return nullptr;
    auto lowered = cast<scf::ForOp>(following->getPrevNode());
    // Indices that were the same map must be the same value again.
    IRRewriter rewriter(&getContext());
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, lowered);
    return lowered;
  }
};

} // namespace
} // namespace stairwell
