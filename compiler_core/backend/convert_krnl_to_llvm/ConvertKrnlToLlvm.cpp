#include "compiler_core/backend/convert_krnl_to_llvm/Steps.h"
#include "compiler_core/backend/signature/BareBuffers.h"
#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/OpenMPToLLVM/ConvertOpenMPToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_CONVERTKRNLTOLLVM
#define GEN_PASS_DEF_CONVERTKRNLTOLLVM
#include "compiler_core/backend/convert_krnl_to_llvm/Pass.h.inc"

namespace {

StringRef dialectOf(Operation *op) { return op->getName().getDialectNamespace(); }

/// They say how to compile the program, and are no part of it.
void eraseTransformScripts(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (dialectOf(&op) == "transform" || op.hasAttr("transform.with_named_sequence"))
      op.erase();
}

/// Only the entry point stays visible. A function that is named like one of libc's, such as @exp,
/// is renamed, since generated code may call the real one.
LogicalResult hideFunctions(ModuleOp module, ModuleSymbols &symbols) {
  static const llvm::TargetLibraryInfoImpl libc(llvm::Triple("x86_64-unknown-linux-gnu"));
  bool hasEntry = symbols.table.lookup(entryPointName);
  auto internal = LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() || function.getName() == entryPointName)
      continue;
    if (hasEntry || function.isPrivate())
      function->setAttr("llvm.linkage", internal);
    llvm::LibFunc known;
    if (libc.getLibFunc(function.getName(), known) &&
        failed(symbols.table.rename(function, symbols.freshName(function.getName() + ".model"))))
      return failure();
  }
  return success();
}

LogicalResult convertToLlvmDialect(ModuleOp module) {
  MLIRContext *context = module.getContext();
  LLVMTypeConverter types(context);
  // A CPU has one memory space.
  types.addTypeAttributeConversion([&](BaseMemRefType, Attribute) {
    return TypeConverter::AttributeConversionResult(Builder(context).getI64IntegerAttr(0));
  });
  SymbolTableCollection symbols;
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(types, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
  index::populateIndexToLLVMConversionPatterns(types, patterns);
  ub::populateUBToLLVMConversionPatterns(types, patterns);
  populateComplexToLLVMConversionPatterns(types, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(types, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(types, patterns, &symbols);
  populateMathToLLVMConversionPatterns(types, patterns);
  populateOpenMPToLLVMConversionPatterns(types, patterns);
  populateVectorToLLVMConversionPatterns(types, patterns);

  LLVMConversionTarget target(*context);
  configureOpenMPToLLVMConversionLegality(target, types);
  // These go when their loop or branch does, which may be after they were made.
  target.addLegalOp<scf::YieldOp, scf::ReduceOp, scf::ReduceReturnOp>();
  // With rollback, the default: without it MLIR aborts on an op that it can lower only halfway.
  if (failed(applyPartialConversion(module, target, std::move(patterns))))
    return failure();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  return success();
}

/// What the later steps, or LLVM, would stumble over.
LogicalResult reportUnsupported(ModuleOp module) {
  auto isScalable = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.isScalable();
  };
  WalkResult search = module.walk([&](Operation *op) -> WalkResult {
    if (op->getName().getStringRef() == "krnl.iterate")
      return emitError(op->getLoc(), "krnl loops are left; run convert-krnl-to-affine first");
    if (isa<vector::VectorScaleOp>(op) || llvm::any_of(op->getResultTypes(), isScalable))
      return emitError(op->getLoc())
             << "'" << op->getName() << "' has no lowering for scalable vectors";
    return WalkResult::advance();
  });
  return failure(search.wasInterrupted());
}

LogicalResult reportUnlowered(ModuleOp module) {
  Operation *unlowered = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == module || dialectOf(op) == "llvm" || dialectOf(op) == "omp")
      return;
    // A cast is left only because of some other op, which makes the better message.
    if (!unlowered ||
        (isa<UnrealizedConversionCastOp>(unlowered) && !isa<UnrealizedConversionCastOp>(op)))
      unlowered = op;
  });
  if (!unlowered)
    return success();
  InFlightDiagnostic error = emitError(unlowered->getLoc());
  error << "'" << unlowered->getName() << "' has no lowering to LLVM";
  if (SmallVector<StringRef> nodes = nodeNames(unlowered->getLoc()); !nodes.empty())
    error << " (node '" << nodes.front() << "')";
  return error << "; an earlier pass must lower it";
}

class ConvertKrnlToLlvm : public impl::ConvertKrnlToLlvmBase<ConvertKrnlToLlvm> {
  void getDependentDialects(DialectRegistry &registry) const override {
    ConvertKrnlToLlvmBase::getDependentDialects(registry);
    createConvertComplexToStandardPass()->getDependentDialects(registry);
    createConvertMathToFuncs()->getDependentDialects(registry);
  }

  /// The lowerings that MLIR offers as passes, each only where it is needed.
  LogicalResult runUpstreamPasses() {
    llvm::SmallDenseSet<StringRef, 16> dialects;
    bool hasIntegerPower = false;
    getOperation().walk([&](Operation *op) {
      dialects.insert(dialectOf(op));
      hasIntegerPower |= isa<math::IPowIOp, math::FPowIOp>(op);
    });
    OpPassManager passes(ModuleOp::getOperationName());
    if (dialects.contains("linalg"))
      passes.addPass(createConvertLinalgToLoopsPass());
    if (dialects.contains("affine"))
      passes.addPass(createLowerAffinePass());
    if (dialects.contains("complex"))
      passes.addPass(createConvertComplexToStandardPass());
    if (hasIntegerPower)
      passes.addPass(createConvertMathToFuncs());
    return passes.empty() ? success() : runPipeline(passes, getOperation());
  }

  LogicalResult lower(ModuleOp module) {
    eraseTransformScripts(module);
    if (failed(reportUnsupported(module)) || failed(runUpstreamPasses()) ||
        failed(expandCompositeOps(module)))
      return failure();
    ModuleSymbols symbols(module);
    outlineLoopNests(module, symbols);
    inlineWideFunction(module, symbols);
    if (failed(hideFunctions(module, symbols)))
      return failure();
    callLibm(module, symbols);
    hoistAllocas(module);
    lowerKrnlOps(module, symbols);
    passBarePointers(module);
    buildDescriptors(module);
    return failure(failed(convertToLlvmDialect(module)) || failed(reportUnlowered(module)));
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
