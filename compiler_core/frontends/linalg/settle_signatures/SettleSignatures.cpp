#include "compiler_core/frontends/linalg/Signless.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SETTLESIGNATURES
#define GEN_PASS_DEF_SETTLESIGNATURES
#include "compiler_core/frontends/linalg/settle_signatures/Pass.h.inc"

namespace {

void markUnrankedAsRead(func::FuncOp function) {
  constexpr StringRef access = bufferization::BufferizationDialect::kBufferAccessAttrName;
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<UnrankedTensorType>(type) && !function.getArgAttr(position, access))
      function.setArgAttr(position, access, StringAttr::get(type.getContext(), "read"));
}

/// Returns whether any result got a rank.
bool rankResults(func::FuncOp function, ArrayRef<Operation *> users) {
  auto exits = llvm::to_vector(function.getOps<func::ReturnOp>());
  if (exits.size() != 1 || !llvm::all_of(users, llvm::IsaPred<func::CallOp>))
    return false;
  for (OpOperand &result : exits[0]->getOpOperands()) {
    Value value = result.get();
    while (isa<UnrankedTensorType>(value.getType()) && value.getDefiningOp<tensor::CastOp>())
      value = value.getDefiningOp()->getOperand(0);
    if (value.getType() == result.get().getType())
      continue;
    result.set(value);
    for (Operation *call : users) {
      OpBuilder after(call->getBlock(), std::next(call->getIterator()));
      Value returned = call->getResult(result.getOperandNumber());
      auto erased = tensor::CastOp::create(after, call->getLoc(), returned.getType(), returned);
      returned.replaceAllUsesExcept(erased, erased);
      returned.setType(value.getType());
    }
  }
  FunctionType before = function.getFunctionType();
  function.setType(before.clone(before.getInputs(), exits[0].getOperandTypes()));
  return function.getFunctionType() != before;
}

struct SettleSignatures : impl::SettleSignaturesBase<SettleSignatures> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    SymbolUserMap users(symbols, getOperation());
    // A callee's new rank may give its caller one.
    for (bool changed = true; std::exchange(changed, false);)
      for (auto function : getOperation().getOps<func::FuncOp>())
        if (function.isExternal())
          markUnrankedAsRead(function);
        else
          changed |= rankResults(function, users.getUsers(function));
    // These hold their types in attributes too.
    if (getOperation()
            .walk([](Operation *op) {
              return WalkResult(success(!isa<memref::GlobalOp>(op) && op->isRegistered()));
            })
            .wasInterrupted())
      return;
    llvm::for_each(getOperation().getOps<func::FuncOp>(), markUnsigned);
    makeSignless(getOperation());
  }
};

} // namespace
} // namespace stairwell
