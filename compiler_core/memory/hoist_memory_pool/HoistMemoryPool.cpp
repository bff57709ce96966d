#include "compiler_core/memory/pooling/EntrySizes.h"
#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_HOISTMEMORYPOOL
#define GEN_PASS_DEF_HOISTMEMORYPOOL
#include "compiler_core/memory/hoist_memory_pool/Pass.h.inc"

namespace {

/// The pool that the function allocates once on each call, if there is exactly one.
memref::AllocOp solePoolOf(func::FuncOp function) {
  memref::AllocOp sole;
  for (krnl::GetRefOp buffer : pooling::getRefsIn(function)) {
    auto pool = buffer.getPool().getDefiningOp<memref::AllocOp>();
    if (!pool || (sole && pool != sole))
      return nullptr;
    sole = pool;
  }
  const bool isPrivate =
      sole && sole->getBlock() == &function.front() &&
      llvm::all_of(sole->getUsers(), llvm::IsaPred<krnl::GetRefOp, memref::DeallocOp>);
  return isPrivate ? sole : nullptr;
}

Value cloneArithmetic(Value value, OpBuilder &builder, IRMapping &mapping) {
  if (!mapping.contains(value)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      cloneArithmetic(operand, builder, mapping);
    builder.clone(*value.getDefiningOp(), mapping);
  }
  return mapping.lookup(value);
}

void addSizeFunction(func::FuncOp function, Value bytes, SymbolTable &symbols) {
  OpBuilder builder(function.getContext());
  auto sizer = func::FuncOp::create(
      function.getLoc(), (function.getName() + "_pool_size").str(),
      builder.getFunctionType(function.getArgumentTypes(), builder.getIndexType()));
  sizer->setAttr(krnl::sizesPoolAttrName, builder.getUnitAttr());
  builder.setInsertionPointToStart(sizer.addEntryBlock());
  IRMapping mapping;
  mapping.map(function.getArguments(), sizer.getArguments());
  func::ReturnOp::create(builder, function.getLoc(), cloneArithmetic(bytes, builder, mapping));
  StringAttr name = symbols.insert(sizer, std::next(function->getIterator()));
  function->setAttr(krnl::poolSizeAttrName, FlatSymbolRefAttr::get(name));
}

LogicalResult hoist(func::FuncOp function, memref::AllocOp pool, SymbolTable &symbols) {
  pooling::EntrySizes entry(function);
  if (!entry.hasSizeKnownAtEntry(pool))
    return success();
  if (!pool.getType().hasStaticShape())
    addSizeFunction(function, entry.hoist(pool.getDynamicSizes().front()), symbols);

  NamedAttrList attributes;
  attributes.set(krnl::poolAttrName, UnitAttr::get(pool.getContext()));
  if (Attribute strategy = pool->getAttr(pooling::strategyAttribute))
    attributes.set(pooling::strategyAttribute, strategy);
  if (failed(function.insertArgument(function.getNumArguments(), pool.getType(),
                                     attributes.getDictionary(pool.getContext()), pool.getLoc())))
    return function.emitError("cannot take its pool as an argument");
  for (Operation *user : llvm::make_early_inc_range(pool->getUsers()))
    if (isa<memref::DeallocOp>(user))
      user->erase();
  pool.getResult().replaceAllUsesWith(function.getArguments().back());
  pool.erase();
  entry.finish();
  return success();
}

struct HoistMemoryPoolPass : impl::HoistMemoryPoolBase<HoistMemoryPoolPass> {
  void runOnOperation() override {
    DenseSet<StringRef> called;
    getOperation().walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        called.insert(call.getCallee());
      else if (auto pointer = dyn_cast<func::ConstantOp>(op))
        called.insert(pointer.getValue());
    });
    SymbolTable symbols(getOperation());
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      if (!function.isPublic() || called.contains(function.getName()))
        continue;
      if (memref::AllocOp pool = solePoolOf(function);
          pool && failed(hoist(function, pool, symbols)))
        return signalPassFailure();
    }
  }
};

} // namespace
} // namespace stairwell
