#include "compiler_core/backend/convert_krnl_to_llvm/Steps.h"
#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Up to this many loop nests, LLVM's superlinear steps do not show.
constexpr size_t mostNestsInOneFunction = 8;

/// LLVM takes quadratic time to pass and return descriptors.
constexpr unsigned mostPassedValues = 64;

bool isTeam(Operation *op) { return op->getName().getStringRef() == "omp.parallel"; }

void outline(Operation *nest, func::FuncOp parent, ModuleSymbols &symbols) {
  SetVector<Value> captured(nest->operand_begin(), nest->operand_end());
  getUsedValuesDefinedAbove(nest->getRegions(), captured);
  SmallVector<Value> arguments, constants;
  for (Value value : captured)
    (matchPattern(value, m_Constant()) ? constants : arguments).push_back(value);

  Location loc = nest->getLoc();
  OpBuilder builder(nest);
  SmallVector<StringRef> nodes = nodeNames(loc);
  auto function = func::FuncOp::create(
      loc, symbols.freshName("loops." + (nodes.empty() ? parent.getName() : nodes.front())),
      builder.getFunctionType(ValueRange(arguments).getTypes(), {}));
  function.setPrivate();
  function->setAttr(krnl::kernelAttrName, builder.getUnitAttr());
  symbols.add(function, parent);
  func::CallOp::create(builder, loc, function, arguments);

  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping inside;
  inside.map(arguments, function.getArguments());
  for (Value constant : constants)
    builder.clone(*constant.getDefiningOp(), inside);
  nest->moveBefore(func::ReturnOp::create(builder, loc));
  nest->walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      operand.set(inside.lookupOrDefault(operand.get()));
  });
}

/// The arguments that may share bytes with another, one of the two being written.
llvm::SmallDenseSet<int64_t> sharingArguments(func::FuncOp kernel) {
  llvm::SmallDenseSet<int64_t> sharing;
  for (unsigned position = 0; position < kernel.getNumArguments(); ++position) {
    if (auto sources =
            kernel.getArgAttrOfType<DenseI64ArrayAttr>(position, krnl::inPlaceAttrName)) {
      sharing.insert(position);
      sharing.insert_range(sources.asArrayRef());
    }
  }
  return sharing;
}

void takeBarePointers(func::FuncOp kernel) {
  Block &body = kernel.front();
  OpBuilder builder = OpBuilder::atBlockBegin(&body);
  Location loc = kernel.getLoc();
  llvm::SmallDenseSet<int64_t> sharing = sharingArguments(kernel);
  unsigned count = body.getNumArguments();
  SmallVector<DictionaryAttr> attributes;
  for (unsigned position = 0; position < count; ++position) {
    Value old = body.getArgument(position);
    NamedAttrList marks;
    Value replacement;
    if (canBeBare(old.getType())) {
      auto type = cast<MemRefType>(old.getType());
      Value address = body.addArgument(builder.getType<LLVM::LLVMPointerType>(), loc);
      SmallVector<Value> sizes;
      while (sizes.size() < type.getNumDynamicDims())
        sizes.push_back(body.addArgument(builder.getIndexType(), loc));
      replacement = bufferAt(builder, loc, type, address, sizes);
      if (kernel.getArgAttr(position, krnl::accessAttrName) && !sharing.contains(position))
        marks.set(LLVM::LLVMDialect::getNoAliasAttrName(), builder.getUnitAttr());
    } else {
      replacement = body.addArgument(old.getType(), loc);
    }
    old.replaceAllUsesWith(replacement);
    attributes.push_back(marks.getDictionary(builder.getContext()));
    attributes.resize(body.getNumArguments() - count, builder.getDictionaryAttr({}));
  }
  body.eraseArguments(0, count);
  kernel.setType(builder.getFunctionType(body.getArgumentTypes(), kernel.getResultTypes()));
  kernel.setAllArgAttrs(attributes);
}

void giveBarePointers(func::CallOp call) {
  OpBuilder builder(call);
  SmallVector<Value> operands;
  for (Value operand : call.getOperands()) {
    if (!canBeBare(operand.getType())) {
      operands.push_back(operand);
      continue;
    }
    operands.push_back(addressOf(builder, call.getLoc(), operand));
    llvm::append_range(operands, dynamicSizesOf(builder, call.getLoc(), operand));
  }
  call->setOperands(operands);
  call.removeArgAttrsAttr();
}

} // namespace

void outlineLoopNests(ModuleOp module, ModuleSymbols &symbols) {
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (function->hasAttr(krnl::kernelAttrName))
      continue;
    SmallVector<Operation *> nests;
    for (Operation &op : function.getOps())
      if ((isa<LoopLikeOpInterface>(op) || isTeam(&op)) && op.getNumResults() == 0)
        nests.push_back(&op);
    if (nests.size() > mostNestsInOneFunction)
      for (Operation *nest : nests)
        outline(nest, function, symbols);
  }
}

void inlineWideFunction(ModuleOp module, ModuleSymbols &symbols) {
  auto entry = symbols.table.lookup<func::FuncOp>(entryPointName);
  if (!entry)
    return;
  for (auto call : llvm::make_early_inc_range(entry.getOps<func::CallOp>())) {
    auto function = symbols.table.lookup<func::FuncOp>(call.getCallee());
    if (call.getNumOperands() + call.getNumResults() <= mostPassedValues || !function ||
        !function.getBody().hasOneBlock())
      continue;
    auto uses = function.getSymbolUses(module);
    if (!uses || !llvm::hasSingleElement(*uses))
      continue;
    IRRewriter rewriter(call);
    Operation *exit = function.front().getTerminator();
    rewriter.inlineBlockBefore(&function.front(), call, call.getOperands());
    rewriter.replaceOp(call, exit->getOperands());
    rewriter.eraseOp(exit);
    symbols.table.erase(function);
  }
}

void hoistAllocas(ModuleOp module) {
  module.walk([](memref::AllocaOp alloca) {
    // Each thread of a team needs its own.
    Operation *frame = alloca->getParentOp();
    while (!isTeam(frame) && !frame->hasTrait<OpTrait::IsIsolatedFromAbove>())
      frame = frame->getParentOp();
    if (alloca->getNumOperands() == 0 && alloca->getParentOp() != frame)
      alloca->moveBefore(&frame->getRegion(0).front().front());
  });
}

void passBarePointers(ModuleOp module) {
  DenseSet<StringAttr> kernels;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function->hasAttr(krnl::kernelAttrName) && function.isPrivate() && !function.isExternal()) {
      takeBarePointers(function);
      kernels.insert(function.getSymNameAttr());
    }
  }
  module.walk([&](func::CallOp call) {
    if (kernels.contains(call.getCalleeAttr().getAttr()))
      giveBarePointers(call);
  });
}

} // namespace stairwell
