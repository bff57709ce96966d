#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/loops/thread_loops/WorkEstimate.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Pass/Pass.h"

#include <cmath>

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_THREADLOOPS
#define GEN_PASS_DEF_THREADLOOPS
#include "compiler_core/loops/thread_loops/Pass.h.inc"

namespace {

constexpr StringLiteral topic = "threads";
/// With this many iterations for each thread, an uneven share costs a few per cent at most.
constexpr int64_t evenIterationsPerThread = 32;
/// In multiples of the option `least-work`.
constexpr double leastWorkOfRun = 1000, leastDynamicWork = 100;

std::optional<double> tripCount(OpFoldResult lower, OpFoldResult upper, OpFoldResult step) {
  auto from = getConstantIntValue(lower), to = getConstantIntValue(upper);
  auto stride = getConstantIntValue(step);
  if (!from || !to || !stride)
    return std::nullopt;
  return std::max(0.0, std::ceil((double(*to) - double(*from)) / double(*stride)));
}

/// A run can be ended only from the thread that started it, outside any team of threads.
bool mayEndTheRun(Operation *loop, SymbolTableCollection &symbols) {
  return loop
      ->walk([&](Operation *op) {
        bool ends = isa<krnl::RequireOp, cf::AssertOp, memref::AllocOp, memref::ReallocOp>(op);
        if (auto call = dyn_cast<CallOpInterface>(op)) {
          Operation *callee = call.resolveCallableInTable(&symbols);
          ends = !callee || !callee->hasAttr(krnl::kernelAttrName);
        }
        return ends ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

SmallVector<scf::ParallelOp> outermostLoops(func::FuncOp function, SymbolTableCollection &symbols) {
  function.walk([](scf::ForallOp loop) {
    IRRewriter rewriter(loop);
    if (loop.getOutputs().empty())
      (void)scf::forallToParallelLoop(rewriter, loop);
  });
  SmallVector<scf::ParallelOp> outermost;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<omp::ParallelOp>(op))
      return WalkResult::skip();
    auto loop = dyn_cast<scf::ParallelOp>(op);
    if (!loop)
      return WalkResult::advance();
    if (loop.getNumReductions() > 0 || mayEndTheRun(loop, symbols)) {
      (void)decline(loop, topic, "its loop gets no threads, since it {0}",
                    loop.getNumReductions() > 0 ? "reduces" : "allocates or can end the run");
      return WalkResult::advance();
    }
    outermost.push_back(loop);
    return WalkResult::skip();
  });
  return outermost;
}

/// Collapsed dimensions cost a division in each iteration, so no more are taken than are needed.
unsigned dimensionsToShare(scf::ParallelOp loop, int threads) {
  double iterations = 1;
  for (unsigned count = 1; count < loop.getNumLoops(); ++count) {
    iterations *= tripCount(loop.getLowerBound()[count - 1], loop.getUpperBound()[count - 1],
                            loop.getStep()[count - 1])
                      .value_or(1);
    if (std::fmod(iterations, threads) == 0 || iterations >= evenIterationsPerThread * threads)
      return count;
  }
  return loop.getNumLoops();
}

/// `isWorthwhile` may be null.
void share(scf::ParallelOp loop, int threads, Value isWorthwhile) {
  RewriteStep step("ShareLoop", loop);
  OpBuilder builder(loop);
  Location loc = loop.getLoc();
  unsigned shared = dimensionsToShare(loop, threads);

  omp::ParallelOperands team;
  team.numThreads = arith::ConstantIntOp::create(builder, loc, threads, 32);
  if (isWorthwhile)
    team.numThreads = arith::SelectOp::create(builder, loc, isWorthwhile, team.numThreads,
                                              arith::ConstantIntOp::create(builder, loc, 1, 32));
  builder.createBlock(&omp::ParallelOp::create(builder, loc, team).getRegion());
  builder.setInsertionPoint(omp::TerminatorOp::create(builder, loc));
  // The team's own end is a barrier already.
  omp::WsloopOperands sharing;
  sharing.nowait = builder.getUnitAttr();
  builder.createBlock(&omp::WsloopOp::create(builder, loc, sharing).getRegion());

  omp::LoopNestOperands ranges;
  ranges.collapseNumLoops = builder.getI64IntegerAttr(shared);
  ranges.loopLowerBounds = loop.getLowerBound().take_front(shared);
  ranges.loopUpperBounds = loop.getUpperBound().take_front(shared);
  ranges.loopSteps = loop.getStep().take_front(shared);
  Block *body = builder.createBlock(&omp::LoopNestOp::create(builder, loc, ranges).getRegion(), {},
                                    SmallVector<Type>(shared, builder.getIndexType()),
                                    SmallVector<Location>(shared, loc));
  builder.setInsertionPoint(omp::YieldOp::create(builder, loc, ValueRange()));

  SmallVector<Value> indices(body->getArguments());
  if (shared < loop.getNumLoops()) {
    auto rest = scf::ParallelOp::create(builder, loc, loop.getLowerBound().drop_front(shared),
                                        loop.getUpperBound().drop_front(shared),
                                        loop.getStep().drop_front(shared));
    llvm::append_range(indices, rest.getInductionVars());
    body = rest.getBody();
  }
  loop.getBody()->getTerminator()->erase();
  IRRewriter(builder).inlineBlockBefore(loop.getBody(), body->getTerminator(), indices);
  loop.erase();
}

class ThreadLoops : public impl::ThreadLoopsBase<ThreadLoops> {
public:
  using ThreadLoopsBase::ThreadLoopsBase;

  void runOnOperation() override {
    Operation *scope = getOperation();
    SymbolTableCollection symbols;
    if (double work = workOfRun(symbols); work < leastWorkOfRun * double(leastWork))
      return scope->walk([&](scf::ParallelOp loop) {
        (void)decline(loop, topic,
                      "its loop gets no threads, since the whole run has {0:N} ops, and it takes "
                      "{1:N} to repay waking them",
                      int64_t(work), int64_t(leastWorkOfRun * double(leastWork)));
      });
    // Bands differ in size only at the edges, and follow each other closely.
    DenseSet<StringRef> banded;
    scope->walk([&](func::CallOp call) {
      if (call->getParentOp()->hasAttr(krnl::bandsAttrName))
        banded.insert(call.getCallee());
    });
    // All are measured first, since the work of an OpenMP loop is not.
    SmallVector<std::tuple<scf::ParallelOp, int, Value>> shared;
    scope->walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
      if (int threads = krnl::Target::of(function).threads; threads > 1) {
        for (scf::ParallelOp loop : outermostLoops(function, symbols)) {
          WorkEstimate work(loop, scope, symbols);
          if (work.constant().value_or(INFINITY) < double(leastWork))
            (void)decline(
                loop, topic,
                "its loop gets no threads, since it has {0:N} ops of the {1:N} that repay them",
                int64_t(*work.constant()), int64_t(leastWork));
          else
            shared.emplace_back(loop, threads,
                                leastWork > 0 && !banded.contains(function.getName())
                                    ? work.buildIsAtLeast(leastDynamicWork * double(leastWork))
                                    : Value());
        }
      }
      return WalkResult::skip();
    });
    for (auto [loop, threads, isWorthwhile] : shared)
      share(loop, threads, isWorthwhile);
  }

private:
  /// Infinite if it is not known, as when the pass runs on one function.
  double workOfRun(SymbolTableCollection &symbols) {
    auto module = dyn_cast<ModuleOp>(getOperation());
    if (!module)
      return INFINITY;
    std::optional<double> longest;
    for (auto function : module.getOps<func::FuncOp>())
      if (function.isPublic())
        longest = std::max(longest.value_or(0),
                           WorkEstimate(function, module, symbols).constant().value_or(INFINITY));
    return longest.value_or(INFINITY);
  }
};

} // namespace
} // namespace stairwell
