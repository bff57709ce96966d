#include "compiler_core/dialects/onnx/Functions.h"

#include "compiler_core/dialects/onnx/OnnxDialect.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace stairwell::onnx {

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
    if (passesOn || llvm::any_of(function.front(), isOnnx))
      functions.push_back(function);
  }
  return functions;
}

std::string inputName(FunctionOpInterface function, unsigned index) {
  auto name = function.getArgAttrOfType<StringAttr>(index, "onnx.name");
  return name ? name.str() : "arg" + std::to_string(index);
}

void eraseUnusedOps(FunctionOpInterface function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](ShapeRule op) {
    if (isOpTriviallyDead(op))
      op.erase();
  });
}

void updateResultTypes(FunctionOpInterface function) {
  Block &body = function.front();
  function.setType(
      function.cloneTypeWith(body.getArgumentTypes(), body.getTerminator()->getOperandTypes()));
}

} // namespace stairwell::onnx
