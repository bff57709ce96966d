#include "compiler_core/loops/ir/ContractionOps.h"
#include "compiler_core/loops/outline_kernels/KernelArguments.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_OUTLINEKERNELS
#define GEN_PASS_DEF_OUTLINEKERNELS
#include "compiler_core/loops/outline_kernels/Pass.h.inc"

namespace {

bool isSchedule(Operation *op) {
  return isa<krnl::DefineLoopsOp, krnl::OptimizeLoopsOp, krnl::BlockOp, krnl::PermuteOp,
             krnl::UnrollOp, krnl::VectorizeOp, krnl::ParallelOp>(op);
}

/// Whether `nest` touches memory only in ways that `describeArguments` sees.
bool canBeKernel(Operation *nest) {
  auto visit = [&](Operation *op) {
    bool isAccess = isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
                        memref::StoreOp, memref::DimOp, memref::AllocaOp, memref::PrefetchOp,
                        vector::LoadOp, vector::StoreOp, krnl::ContractOp>(op);
    bool passesBuffers = llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    bool isInert = op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() || isMemoryEffectFree(op);
    return op == nest || isAccess || isSchedule(op) || (isInert && !passesBuffers)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return nest->getNumResults() == 0 && !nest->walk(visit).wasInterrupted();
}

/// A nest with what it takes from outside itself.
struct Closure {
  explicit Closure(Operation *nest) : nest(nest) {
    capture(nest);
    for (size_t next = 0; next < schedule.size(); ++next) {
      Operation *op = schedule[next];
      capture(op);
      for (Operation *user : op->getUsers())
        if (Operation *sibling = nest->getBlock()->findAncestorOpInBlock(*user); sibling != nest)
          schedule.insert(sibling);
    }
  }

  void capture(Operation *outer) {
    outer->walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (Value operand : op->getOperands()) {
        if (outer->isAncestor(operand.getParentRegion()->getParentOp()))
          continue;
        Operation *source = operand.getDefiningOp();
        if (isa<krnl::LoopType>(operand.getType()))
          schedule.insert(source);
        else if (source && source->hasTrait<OpTrait::ConstantLike>())
          constants.insert(source);
        else
          arguments.insert(operand);
      }
    });
  }

  /// False where another nest runs the same loops.
  bool ownsSchedule() const {
    return llvm::all_of(schedule, [&](Operation *op) {
      return op && isSchedule(op) && op->getBlock() == nest->getBlock();
    });
  }

  Operation *nest;
  SetVector<Operation *> schedule;
  SetVector<Operation *> constants;
  SetVector<Value> arguments;
};

SmallVector<Operation *> opsIn(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) { ops.push_back(op); });
  return ops;
}

class Outliner {
public:
  explicit Outliner(ModuleOp module) : symbols(module) {}

  void outline(Operation *nest) {
    Closure closure(nest);
    Reasons why(nest->getLoc(), "kernels");
    if (!closure.ownsSchedule())
      return why.declined("its loops stay in their function, since another nest runs them too");
    std::optional<SmallVector<DictionaryAttr>> descriptions =
        describeArguments(nest, closure.arguments.getArrayRef());
    if (!descriptions)
      return why.declined("its loops stay in their function, since their buffers may overlap");
    RewriteStep step("OutlineKernel", nest);
    SmallVector<Operation *> schedule = closure.schedule.takeVector();
    llvm::sort(schedule, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });

    OpBuilder builder(nest);
    func::FuncOp kernel = share(copyToFunction(closure, schedule, *descriptions));
    func::CallOp::create(builder, nest->getLoc(), kernel, closure.arguments.getArrayRef());
    nest->erase();
    for (Operation *op : llvm::reverse(schedule))
      op->erase();
    usedConstants.insert_range(closure.constants);
  }

  /// A shared kernel's ops belong to every node that calls it.
  void finish() {
    for (Kernel &kernel : kernels) {
      for (auto [op, locations] : llvm::zip(opsIn(kernel.function), kernel.locations))
        op->setLoc(FusedLoc::get(op->getContext(), locations));
      if (size_t uses = kernel.locations.front().size(); uses > 1)
        Reasons(kernel.function.getLoc(), "kernels", kernel.function.getName())
            .chose("{0} loop nests are the same, and share this one function", uses);
    }
    for (Operation *constant : usedConstants)
      if (constant->use_empty())
        constant->erase();
  }

private:
  struct Kernel {
    func::FuncOp function;
    /// For each op, its location in each nest that the kernel stands for.
    SmallVector<SmallVector<Location, 1>> locations;
  };

  static func::FuncOp copyToFunction(const Closure &closure, ArrayRef<Operation *> schedule,
                                     ArrayRef<DictionaryAttr> descriptions) {
    OpBuilder builder(closure.nest->getContext());
    Location loc = closure.nest->getLoc();
    auto label = closure.nest->getAttrOfType<StringAttr>(krnl::labelAttrName);
    ValueRange arguments = closure.arguments.getArrayRef();
    auto function = func::FuncOp::create(loc, label ? label.getValue() : "loops",
                                         builder.getFunctionType(arguments.getTypes(), {}));
    function.setPrivate();
    function.setNoInline(true);
    function->setAttr(krnl::kernelAttrName, builder.getUnitAttr());
    function.setAllArgAttrs(descriptions);
    builder.setInsertionPointToStart(function.addEntryBlock());

    IRMapping copies;
    copies.map(arguments, function.getArguments());
    for (Operation *constant : closure.constants)
      builder.clone(*constant, copies)->setLoc(loc);
    for (Operation *op : schedule)
      builder.clone(*op, copies);
    builder.clone(*closure.nest, copies)->removeAttr(krnl::labelAttrName);
    func::ReturnOp::create(builder, loc);
    return function;
  }

  /// Gives the kernel that equals `candidate`, which is either adopted or destroyed.
  func::FuncOp share(func::FuncOp candidate) {
    SmallVector<Operation *> ops = opsIn(candidate);
    llvm::hash_code hash = hash_value(candidate.getFunctionType());
    for (Operation *op : llvm::drop_end(ops))
      hash = hash_combine(hash, op->getName(), op->hashProperties());
    SmallVector<size_t, 1> &similar = byHash[hash];
    auto *equal = llvm::find_if(similar, [&](size_t position) {
      func::FuncOp known = kernels[position].function;
      return known.getArgAttrsAttr() == candidate.getArgAttrsAttr() &&
             OperationEquivalence::isRegionEquivalentTo(&known.getBody(), &candidate.getBody(),
                                                        OperationEquivalence::IgnoreLocations);
    });
    if (equal == similar.end()) {
      candidate.setSymName((candidate.getSymName() + "_" + Twine(kernels.size())).str());
      symbols.insert(candidate);
      similar.push_back(kernels.size());
      kernels.push_back({candidate, SmallVector<SmallVector<Location, 1>>(ops.size())});
      equal = &similar.back();
    }
    Kernel &kernel = kernels[*equal];
    for (auto [op, locations] : llvm::zip(ops, kernel.locations))
      locations.push_back(op->getLoc());
    if (kernel.function != candidate)
      candidate.erase();
    return kernel.function;
  }

  SymbolTable symbols;
  std::vector<Kernel> kernels;
  DenseMap<llvm::hash_code, SmallVector<size_t, 1>> byHash;
  SetVector<Operation *> usedConstants;
};

struct OutlineKernelsPass : impl::OutlineKernelsBase<OutlineKernelsPass> {
  void runOnOperation() override {
    SmallVector<Operation *> nests;
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function->hasAttr(krnl::kernelAttrName))
        function.walk<WalkOrder::PreOrder>([&](Operation *op) {
          if (!isa<krnl::IterateOp, krnl::ContractOp>(op))
            return WalkResult::advance();
          if (canBeKernel(op))
            nests.push_back(op);
          return WalkResult::skip();
        });
    Outliner outliner(getOperation());
    for (Operation *nest : nests)
      outliner.outline(nest);
    outliner.finish();
  }
};

} // namespace
} // namespace stairwell
