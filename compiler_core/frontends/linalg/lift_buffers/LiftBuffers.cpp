#include "compiler_core/frontends/linalg/linalg_to_kernels/Payload.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StructuredOpsUtils.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_LINALGLIFTBUFFERS
#define GEN_PASS_DEF_LINALGLIFTBUFFERS
#include "compiler_core/frontends/linalg/lift_buffers/Pass.h.inc"

namespace {

class BlockLifter {
public:
  explicit BlockLifter(Block &block) : block(block) {
    for (auto op : block.getOps<linalg::LinalgOp>())
      if (op.hasPureBufferSemantics() && !obstacleToKernel(op))
        lifted.insert(op);
  }

  void run() {
    findTemporaries();
    for (Operation *op : lifted)
      lift(cast<linalg::LinalgOp>(op));
    for (Value buffer : temporaries) {
      for (Operation *free : llvm::make_early_inc_range(buffer.getUsers()))
        free->erase();
      buffer.getDefiningOp()->erase();
    }
  }

private:
  bool changesMemory(Operation *op) const {
    if (lifted.contains(op))
      return llvm::any_of(cast<linalg::LinalgOp>(op).getDpsInits(),
                          [&](Value buffer) { return !temporaries.contains(buffer); });
    if (isa<memref::DeallocOp>(op))
      return !temporaries.contains(op->getOperand(0));
    return !isa<memref::AllocOp, memref::AllocaOp>(op) && !isMemoryEffectFree(op);
  }

  /// Fusion delays a read until its last reader, so no other buffer may change in a temporary's
  /// life.
  void findTemporaries() {
    for (Operation &op : block)
      if (isa<memref::AllocOp, memref::AllocaOp>(op) && !op.use_empty() &&
          llvm::all_of(op.getUsers(), [&](Operation *user) {
            return lifted.contains(user) || isa<memref::DeallocOp>(user);
          }))
        temporaries.insert(op.getResult(0));
    auto outlivesChange = [&](Value buffer) {
      auto users = llvm::filter_to_vector(buffer.getUsers(),
                                          [&](Operation *user) { return lifted.contains(user); });
      llvm::sort(users, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
      return !users.empty() &&
             std::any_of(users.front()->getIterator(), users.back()->getIterator(),
                         [&](Operation &op) { return changesMemory(&op); });
    };
    for (bool changed = true; changed;) {
      auto lost = llvm::filter_to_vector(temporaries, outlivesChange);
      changed =
          temporaries.remove_if([&](Value buffer) { return llvm::is_contained(lost, buffer); });
    }
  }

  Value tensorOf(Value operand, ImplicitLocOpBuilder &builder) {
    auto type = dyn_cast<MemRefType>(operand.getType());
    if (!type)
      return operand;
    if (auto named = operand.getDefiningOp<memref::GetGlobalOp>())
      if (ElementsAttr weights =
              SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(named, named.getNameAttr())
                  .getConstantInitValue())
        return arith::ConstantOp::create(builder, weights);
    if (!temporaries.contains(operand))
      return bufferization::ToTensorOp::create(builder, memref::getTensorTypeFromMemRefType(type),
                                               operand, /*restrict=*/true);
    Value &held = contents[operand];
    if (!held)
      held = tensor::EmptyOp::create(builder, type.getShape(), type.getElementType(),
                                     operand.getDefiningOp()->getOperands());
    return held;
  }

  void lift(linalg::LinalgOp op) {
    RewriteStep step("LiftToTensors", op);
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    auto operands = llvm::map_to_vector(op->getOperands(),
                                        [&](Value operand) { return tensorOf(operand, builder); });
    Operation *restated =
        clone(builder, op.getOperation(),
              ValueRange(operands).take_back(op.getNumDpsInits()).getTypes(), operands);
    for (auto [buffer, result] : llvm::zip(op.getDpsInits(), restated->getResults()))
      if (temporaries.contains(buffer))
        contents[buffer] = result;
      else
        bufferization::MaterializeInDestinationOp::create(builder, Type(), result, buffer,
                                                          /*restrict=*/false, /*writable=*/true);
    op->erase();
  }

  Block &block;
  SetVector<Operation *> lifted;
  SetVector<Value> temporaries;
  DenseMap<Value, Value> contents;
};

struct LinalgLiftBuffersPass : impl::LinalgLiftBuffersBase<LinalgLiftBuffersPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>())
      for (Block &block : function)
        BlockLifter(block).run();
  }
};

} // namespace
} // namespace stairwell
