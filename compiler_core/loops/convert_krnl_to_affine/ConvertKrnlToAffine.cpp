// A nest is emitted from its outermost scheduled loop inwards. Each of its ranges has a window: the
// part of the range that the loops emitted so far leave to those inside. A loop runs through its
// range's window in its own steps, and narrows the window to one step. So tiles, tiles of tiles and
// unrolled copies are all the same operation, and a short last tile is just a second upper bound.
//
// Bounds are built over symbols. Which of them are dims is settled afterwards, for the whole
// function, by repairAffineOperands.

#include "compiler_core/loops/convert_krnl_to_affine/AffineOperands.h"
#include "compiler_core/loops/convert_krnl_to_affine/Dependences.h"
#include "compiler_core/loops/ir/ScheduledLoops.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::affine;

namespace stairwell {

#define GEN_PASS_DECL_CONVERTKRNLTOAFFINE
#define GEN_PASS_DEF_CONVERTKRNLTOAFFINE
#include "compiler_core/loops/convert_krnl_to_affine/Pass.h.inc"

namespace {

using krnl::ScheduledLoop;
using Values = SmallVector<Value>;

/// From `lower` up to the least of `uppers`.
struct Window {
  AffineExpr lower;
  SmallVector<AffineExpr, 2> uppers;
};
using Windows = SmallVector<Window, 4>;

class NestEmitter {
public:
  NestEmitter(krnl::IterateOp nest, ArrayRef<ScheduledLoop> loops)
      : nest(nest), loops(loops), builder(nest), loc(nest.getLoc()) {}

  Values emit() {
    Windows windows;
    for (auto [lower, upper] : llvm::zip(nest.getLowerBounds(), nest.getUpperBounds()))
      windows.push_back({exprOf(lower), {exprOf(upper)}});
    return emitLevel(0, windows, nest.getInits());
  }

private:
  AffineExpr exprOf(OpFoldResult bound) {
    if (std::optional<int64_t> constant = getConstantIntValue(bound))
      return builder.getAffineConstantExpr(*constant);
    symbols.push_back(cast<Value>(bound));
    return builder.getAffineSymbolExpr(symbols.size() - 1);
  }

  std::optional<int64_t> distance(AffineExpr from, AffineExpr to) {
    if (auto constant =
            dyn_cast<AffineConstantExpr>(simplifyAffineExpr(to - from, 0, symbols.size())))
      return constant.getValue();
    return std::nullopt;
  }

  std::optional<int64_t> extentOf(const Window &window) {
    return window.uppers.size() == 1 ? distance(window.lower, window.uppers[0]) : std::nullopt;
  }

  /// The map of `exprs`, with only the operands that they use.
  std::pair<AffineMap, Values> bind(ArrayRef<AffineExpr> exprs) {
    AffineMap map = AffineMap::get(0, symbols.size(), exprs, builder.getContext());
    Values operands;
    for (auto [position, symbol] : llvm::enumerate(symbols))
      if (map.isFunctionOfSymbol(position))
        operands.push_back(symbol);
    return {compressUnusedSymbols(map), operands};
  }

  Value valueOf(AffineExpr expr) {
    if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
      return symbols[symbol.getPosition()];
    if (auto constant = dyn_cast<AffineConstantExpr>(expr))
      return arith::ConstantIndexOp::create(builder, loc, constant.getValue());
    auto [map, operands] = bind(expr);
    return AffineApplyOp::create(builder, loc, map, operands);
  }

  /// The `step` long part of a window at `start`, which is a whole number of steps into it.
  Window narrow(const Window &window, AffineExpr start, int64_t step) {
    Window part{start, {start + step}};
    if (std::optional<int64_t> extent = extentOf(window); extent && *extent % step == 0)
      return part;
    for (AffineExpr upper : window.uppers) {
      std::optional<int64_t> beyond = distance(part.uppers[0], upper);
      if (!beyond)
        part.uppers.push_back(upper);
      else if (*beyond < 0)
        part.uppers[0] = upper;
    }
    return part;
  }

  Windows narrowed(Windows windows, unsigned range, AffineExpr start, int64_t step) {
    windows[range] = narrow(windows[range], start, step);
    return windows;
  }

  /// Fills `block` with what `body` emits, and yields its values.
  void fill(Block *block, function_ref<Values()> body) {
    OpBuilder::InsertionGuard guard(builder);
    block->clear();
    builder.setInsertionPointToEnd(block);
    AffineYieldOp::create(builder, loc, body());
  }

  Values emitLevel(size_t level, const Windows &windows, ValueRange carried) {
    if (level == loops.size())
      return emitBody(windows, carried);
    const ScheduledLoop &loop = loops[level];
    if (loop.parallel)
      return emitParallel(level, windows);
    if (loop.unrollsFully)
      return emitUnrolled(level, windows, carried);
    if (loop.unrollFactor == 1)
      return emitRolled(level, windows, carried);
    return emitFor(loop.range, loop.step * loop.unrollFactor, windows, carried,
                   [&](const Windows &group, ValueRange values) {
                     return emitUnrolled(level, group, values);
                   })
        .getResults();
  }

  AffineForOp emitFor(unsigned range, int64_t step, const Windows &windows, ValueRange carried,
                      function_ref<Values(const Windows &, ValueRange)> body) {
    auto [lower, lowerOperands] = bind(windows[range].lower);
    auto [upper, upperOperands] = bind(windows[range].uppers);
    auto loop = AffineForOp::create(builder, loc, lowerOperands, lower, upperOperands, upper, step,
                                    carried);
    fill(loop.getBody(), [&] {
      return body(narrowed(windows, range, exprOf(loop.getInductionVar()), step),
                  loop.getRegionIterArgs());
    });
    return loop;
  }

  Values emitRolled(size_t level, const Windows &windows, ValueRange carried) {
    const ScheduledLoop &loop = loops[level];
    AffineForOp op = emitFor(loop.range, loop.step, windows, carried,
                             [&](const Windows &inner, ValueRange values) {
                               return emitLevel(level + 1, inner, values);
                             });
    if (loop.vectorWidth)
      op->setAttr(krnl::vectorizeAttrName, builder.getI64IntegerAttr(loop.vectorWidth));
    return op.getResults();
  }

  Values emitUnrolled(size_t level, const Windows &windows, ValueRange carried) {
    const ScheduledLoop &loop = loops[level];
    const Window &window = windows[loop.range];
    auto emitCopies = [&](int64_t count) {
      Values values = carried;
      for (int64_t copy = 0; copy < count; ++copy) {
        AffineExpr start = window.lower + copy * loop.step;
        values = emitLevel(level + 1, narrowed(windows, loop.range, start, loop.step), values);
      }
      return values;
    };
    if (std::optional<int64_t> extent = extentOf(window))
      return emitCopies(llvm::divideCeilSigned(*extent, loop.step));

    AffineExpr lastStart = window.lower + (loop.unrollFactor - 1) * loop.step;
    auto [room, operands] = bind(llvm::map_to_vector(window.uppers, [&](AffineExpr upper) {
      return simplifyAffineExpr(upper - lastStart - 1, 0, symbols.size());
    }));
    IntegerSet whole = IntegerSet::get(0, operands.size(), room.getResults(),
                                       SmallVector<bool>(room.getNumResults(), false));
    auto branch = AffineIfOp::create(builder, loc, carried.getTypes(), whole, operands,
                                     /*withElseRegion=*/true);
    fill(branch.getThenBlock(), [&] { return emitCopies(loop.unrollFactor); });
    fill(branch.getElseBlock(), [&] { return emitRolled(level, windows, carried); });
    return branch.getResults();
  }

  Values emitParallel(size_t level, Windows windows) {
    ArrayRef<ScheduledLoop> group = loops.drop_front(level).take_while(
        [&](const ScheduledLoop &loop) { return loop.parallel == loops[level].parallel; });
    SmallVector<AffineExpr> lowers, uppers;
    SmallVector<int64_t> steps;
    for (const ScheduledLoop &loop : group) {
      lowers.push_back(windows[loop.range].lower);
      llvm::append_range(uppers, windows[loop.range].uppers);
      steps.push_back(loop.step);
    }
    auto [lower, lowerOperands] = bind(lowers);
    auto [upper, upperOperands] = bind(uppers);
    SmallVector<AffineMap> lowerMaps, upperMaps;
    unsigned taken = 0;
    for (auto [position, loop] : llvm::enumerate(group)) {
      lowerMaps.push_back(lower.getSliceMap(position, 1));
      upperMaps.push_back(upper.getSliceMap(taken, windows[loop.range].uppers.size()));
      taken += upperMaps.back().getNumResults();
    }
    auto op = AffineParallelOp::create(builder, loc, TypeRange(), {}, lowerMaps, lowerOperands,
                                       upperMaps, upperOperands, steps);
    for (auto [loop, index] : llvm::zip(group, op.getIVs()))
      windows[loop.range] = narrow(windows[loop.range], exprOf(Value(index)), loop.step);
    fill(op.getBody(), [&] { return emitLevel(level + group.size(), windows, {}); });
    return {};
  }

  Values emitBody(const Windows &windows, ValueRange carried) {
    Values arguments =
        llvm::map_to_vector(windows, [&](const Window &window) { return valueOf(window.lower); });
    llvm::append_range(arguments, carried);
    Block *body = nest.getBody();
    Operation *yield = body->getTerminator();
    if (llvm::all_of(loops,
                     [](auto &loop) { return loop.unrollFactor == 1 && !loop.unrollsFully; })) {
      for (auto [argument, value] : llvm::zip(body->getArguments(), arguments))
        argument.replaceAllUsesWith(value);
      builder.getBlock()->getOperations().splice(builder.getInsertionPoint(), body->getOperations(),
                                                 body->begin(), yield->getIterator());
      return yield->getOperands();
    }
    IRMapping copy;
    copy.map(body->getArguments(), arguments);
    for (Operation &op : body->without_terminator())
      builder.clone(op, copy);
    return llvm::map_to_vector(yield->getOperands(),
                               [&](Value value) { return copy.lookupOrDefault(value); });
  }

  krnl::IterateOp nest;
  ArrayRef<ScheduledLoop> loops;
  OpBuilder builder;
  Location loc;
  Values symbols;
};

bool isScheduleOp(Operation *op) {
  return isa<krnl::DefineLoopsOp, krnl::OptimizeLoopsOp, krnl::BlockOp, krnl::PermuteOp,
             krnl::UnrollOp, krnl::VectorizeOp, krnl::ParallelOp>(op);
}

/// Refuses a schedule that would change the results, and sets one aside that might.
LogicalResult keepDependences(krnl::IterateOp nest, SmallVector<ScheduledLoop> &loops) {
  std::optional<BrokenDependence> broken = findBrokenDependence(nest, loops);
  if (!broken)
    return success();
  InFlightDiagnostic message =
      broken->isCertain
          ? emitError(nest.getLoc(), "this schedule breaks a dependence: ")
          : emitWarning(nest.getLoc(), "these loops run in their written order, on one thread, "
                                       "since their schedule may break a dependence: ");
  message << "'" << broken->earlier->getName() << "' in one iteration must come before '"
          << broken->later->getName() << "' in a later one, but "
          << (broken->isConcurrent ? "threads would share them" : "the order would swap them");
  message.attachNote(broken->earlier->getLoc()) << "the earlier access";
  message.attachNote(broken->later->getLoc()) << "the later access";
  llvm::sort(loops, [](auto &a, auto &b) {
    return std::pair(a.range, b.step) < std::pair(b.range, a.step);
  });
  for (ScheduledLoop &loop : loops)
    loop.parallel = nullptr;
  return failure(broken->isCertain);
}

class ConvertKrnlToAffine : public impl::ConvertKrnlToAffineBase<ConvertKrnlToAffine> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet patterns(context);
    populateAffineToStdConversionPatterns(patterns);
    populateAffineToVectorConversionPatterns(patterns);
    affineToStandard = std::move(patterns);
    return success();
  }

  void runOnOperation() override {
    getOperation().walk([](krnl::ParameterOp parameter) {
      RewriteStep step("RemoveParameter", parameter);
      parameter.replaceAllUsesWith(parameter.getIndex());
      parameter.erase();
    });
    // Inner nests come first, so that unrolling an outer one copies finished loops.
    SmallVector<std::pair<krnl::IterateOp, SmallVector<ScheduledLoop>>> nests;
    WalkResult resolved = getOperation().walk([&](krnl::IterateOp nest) {
      FailureOr<SmallVector<ScheduledLoop>> loops = krnl::resolveSchedule(nest);
      if (failed(loops) || failed(keepDependences(nest, *loops)))
        return WalkResult::interrupt();
      nests.emplace_back(nest, *loops);
      return WalkResult::advance();
    });
    if (resolved.wasInterrupted())
      return signalPassFailure();
    for (auto &[nest, loops] : nests) {
      RewriteStep step("ApplySchedule", nest);
      nest.replaceAllUsesWith(NestEmitter(nest, loops).emit());
      nest.erase();
    }

    SmallVector<Operation *> scheduleOps;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isScheduleOp(op) && !isScheduleOp(op->getParentOp()))
        scheduleOps.push_back(op);
    });
    for (Operation *op : llvm::reverse(scheduleOps))
      if (op->use_empty())
        op->erase();
    if (!nests.empty())
      repairAffineOperands(getOperation(), affineToStandard);
  }

  FrozenRewritePatternSet affineToStandard;
};

} // namespace
} // namespace stairwell
