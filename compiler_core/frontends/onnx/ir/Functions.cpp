#include "compiler_core/frontends/onnx/ir/Functions.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/kernel/ir/PartOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace stairwell::onnx {

bool holdsOnlyKernels(FunctionOpInterface function) {
  return function.getFunctionBody().hasOneBlock() && !llvm::hasSingleElement(function.front()) &&
         llvm::all_of(function.front().without_terminator(),
                      llvm::IsaPred<kernel::FormulaOp, kernel::BandsOp, kernel::AssembleOp>) &&
         llvm::all_of(function.getArgumentTypes(), llvm::IsaPred<RankedTensorType>);
}

SmallVector<FunctionOpInterface> functionsIn(ModuleOp module) {
  auto isOnnx = [](Operation &op) {
    return op.getName().getDialectNamespace() == OnnxDialect::getDialectNamespace();
  };
  SmallVector<FunctionOpInterface> functions;
  for (auto function : module.getOps<FunctionOpInterface>()) {
    if (!function.getFunctionBody().hasOneBlock())
      continue;
    bool passesOn = llvm::hasSingleElement(function.front()) &&
                    llvm::any_of(function.getResultTypes(), llvm::IsaPred<TensorType>);
    if (passesOn || llvm::any_of(function.front(), isOnnx) || holdsOnlyKernels(function))
      functions.push_back(function);
  }
  return functions;
}

std::string inputName(FunctionOpInterface function, unsigned index) {
  auto name = function.getArgAttrOfType<StringAttr>(index, "onnx.name");
  return name ? name.str() : "arg" + std::to_string(index);
}

void eraseUnusedOps(FunctionOpInterface function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<ShapeRule, kernel::FormulaOp, affine::AffineApplyOp>(op) && isOpTriviallyDead(op))
      op->erase();
  });
}

void updateResultTypes(FunctionOpInterface function) {
  Block &body = function.front();
  function.setType(
      function.cloneTypeWith(body.getArgumentTypes(), body.getTerminator()->getOperandTypes()));
}

} // namespace stairwell::onnx
