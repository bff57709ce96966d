#include "compiler_core/queries/profile/Timers.h"

#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell {
namespace {

constexpr StringLiteral startName = "stairwell_timer_start", stopName = "stairwell_timer_stop";
constexpr size_t mostEvents = 100'000;

thread_local Timers *current = nullptr;

bool isKernel(Operation *op) {
  return isa<func::CallOp, krnl::IterateOp, krnl::ContractOp, krnl::MemcpyOp, memref::CopyOp>(op);
}

/// Branches, and loops around kernels, are the model's own control flow; any other op with a region
/// is a loop nest.
void gather(Region &region, std::vector<Operation *> &ops) {
  for (Operation &op : region.getOps()) {
    auto stopAtKernel = [](Operation *inner) {
      return isKernel(inner) ? WalkResult::interrupt() : WalkResult::advance();
    };
    if (isa<scf::IfOp>(op) ||
        (isa<scf::ForOp, scf::WhileOp>(op) && op.walk(stopAtKernel).wasInterrupted()))
      for (Region &inner : op.getRegions())
        gather(inner, ops);
    else if (isKernel(&op) || (op.getNumRegions() > 0 && !isa<krnl::OptimizeLoopsOp>(op) &&
                               !op.hasTrait<OpTrait::IsTerminator>()))
      ops.push_back(&op);
  }
}

} // namespace

std::vector<Operation *> timedOps(func::FuncOp function) {
  std::vector<Operation *> ops;
  gather(function.getBody(), ops);
  return ops;
}

void Timers::insert(ModuleOp module, ArrayRef<Operation *> ops) {
  module.getContext()->loadDialect<arith::ArithDialect>();
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto declare = [&](StringRef name, TypeRange arguments) {
    auto function = func::FuncOp::create(builder, module.getLoc(), name,
                                         builder.getFunctionType(arguments, {}));
    function.setPrivate();
    return function;
  };
  func::FuncOp starter = declare(startName, {}), stopper = declare(stopName, builder.getI64Type());
  for (auto [timer, op] : llvm::enumerate(ops)) {
    builder.setInsertionPoint(op);
    func::CallOp::create(builder, op->getLoc(), starter);
    builder.setInsertionPointAfter(op);
    Value number = arith::ConstantIntOp::create(builder, op->getLoc(), timer, 64);
    func::CallOp::create(builder, op->getLoc(), stopper, number);
  }
}

llvm::StringMap<void *> Timers::functions() {
  return {{startName, reinterpret_cast<void *>(&start)},
          {stopName, reinterpret_cast<void *>(&stop)}};
}

void Timers::beginRun() {
  current = this;
  log.clear();
  runStart = Clock::now();
}

void Timers::start() { current->timerStart = Clock::now(); }

void Timers::stop(int64_t timer) {
  const Clock::duration time = Clock::now() - current->timerStart;
  current->sums[timer].time += time;
  ++current->sums[timer].calls;
  if (current->log.size() < mostEvents)
    current->log.push_back({timer, current->timerStart - current->runStart, time});
}

} // namespace stairwell
