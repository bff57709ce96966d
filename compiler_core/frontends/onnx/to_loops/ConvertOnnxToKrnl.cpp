#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/frontends/onnx/to_loops/Lowering.h"
#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_CONVERTONNXTOKRNL
#define GEN_PASS_DEF_CONVERTONNXTOKRNL
#define GEN_PASS_DECL_LOWERFRONTEND
#define GEN_PASS_DEF_LOWERFRONTEND
#include "compiler_core/frontends/onnx/to_loops/Pass.h.inc"

namespace {

/// What the buffer of a tensor does not tell about its elements.
std::optional<NamedAttribute> lostInBuffer(Type tensor) {
  Type type = getElementTypeOrSelf(tensor);
  if (isSmall(type))
    return NamedAttribute(krnl::holdsAttrName, TypeAttr::get(type));
  if (type.isUnsignedInteger())
    return NamedAttribute(krnl::unsignedAttrName, UnitAttr::get(type.getContext()));
  return std::nullopt;
}

void markElementTypes(FunctionOpInterface function) {
  for (auto [index, type] : llvm::enumerate(function.front().getArgumentTypes()))
    if (std::optional<NamedAttribute> mark = lostInBuffer(type))
      function.setArgAttr(index, mark->getName(), mark->getValue());
  for (auto [index, type] : llvm::enumerate(function.front().getTerminator()->getOperandTypes()))
    if (std::optional<NamedAttribute> mark = lostInBuffer(type))
      function.setResultAttr(index, mark->getName(), mark->getValue());
}

/// Sizes, constants and views are made before it is known whether anything will read them.
void eraseUnused(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    for (Region &region : op.getRegions())
      llvm::for_each(region, eraseUnused);
    if (op.getNumRegions() == 0 && isOpTriviallyDead(&op))
      op.erase();
  }
}

LogicalResult fillEntry(FunctionOpInterface function, onnx::Shapes &shapes, Block &entry) {
  Block &graph = function.front();
  for (BlockArgument argument : graph.getArguments()) {
    Type type = argument.getType();
    if (isa<UnrankedTensorType>(type))
      return emitError(function.getLoc()) << "input " << argument.getArgNumber() << " of '"
                                          << function.getName() << "' has no rank; give it a shape";
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      type = MemRefType::get(tensor.getShape(), storageType(tensor.getElementType()));
    entry.addArgument(type, argument.getLoc());
  }
  DraftBody draft(graph, entry);
  Lowering lowering(function, shapes, entry);
  FailureOr<SmallVector<Value>> results = lowering.lowerBlock(graph);
  if (failed(results))
    return failure();
  func::ReturnOp::create(lowering.builder, graph.getTerminator()->getLoc(), *results);
  return success();
}

LogicalResult lowerFunction(FunctionOpInterface function) {
  onnx::Shapes shapes(function);
  Block &graph = function.front();
  if (failed(shapes.inferBlock(graph)))
    return failure();
  shapes.refineTypes(function);
  onnx::updateResultTypes(function);
  if (failed(onnx::makeKernels(function, shapes, onnx::mustBeKernel)))
    return failure();

  Block &entry = function.getFunctionBody().emplaceBlock();
  if (failed(fillEntry(function, shapes, entry))) {
    entry.erase();
    return failure();
  }
  markElementTypes(function);
  graph.erase();
  eraseUnused(entry);
  onnx::updateResultTypes(function);
  return success();
}

bool lowerModule(ModuleOp module) {
  return llvm::all_of(onnx::functionsIn(module), [](FunctionOpInterface function) {
    return succeeded(lowerFunction(function));
  });
}

struct ConvertOnnxToKrnlPass : impl::ConvertOnnxToKrnlBase<ConvertOnnxToKrnlPass> {
  void runOnOperation() override {
    if (!lowerModule(getOperation()))
      signalPassFailure();
  }
};

struct LowerFrontendPass : impl::LowerFrontendBase<LowerFrontendPass> {
  void runOnOperation() override {
    if (!lowerModule(getOperation()))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
