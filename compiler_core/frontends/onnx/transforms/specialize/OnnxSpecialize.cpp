#include "compiler_core/frontends/onnx/ir/Functions.h"
#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"
#include "compiler_core/frontends/onnx/transforms/decompose/DecidingInputs.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_ONNXSPECIALIZE
#define GEN_PASS_DEF_ONNXSPECIALIZE
#include "compiler_core/frontends/onnx/transforms/specialize/Pass.h.inc"

namespace {

LogicalResult specialize(FunctionOpInterface function, BlockArgument input, ElementsAttr value) {
  unsigned index = input.getArgNumber();
  if (value.getType() != input.getType())
    return emitError(function.getLoc())
           << "the onnx.value of input " << index << " is not a " << input.getType();
  Location location = input.use_empty() ? input.getLoc() : input.user_begin()->getLoc();
  onnx::Shapes shapes(function);
  onnx::GraphBuilder graph(shapes, OpBuilder::atBlockBegin(&function.front()), location);
  Value constant = graph.constant(value);
  input.replaceAllUsesWith(constant);
  function.removeArgAttr(index, givenValueAttrName);

  std::string message = llvm::formatv("input '{0}' must be {1}, for which the model was compiled",
                                      onnx::inputName(function, index), value);
  graph.create("Require", graph.op("Equal", {input, constant}),
               graph.stringAttr("message", message), 0);
  return failure(graph.failed());
}

struct OnnxSpecializePass : impl::OnnxSpecializeBase<OnnxSpecializePass> {
  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation()))
      for (BlockArgument input : function.getArguments())
        if (auto value =
                function.getArgAttrOfType<ElementsAttr>(input.getArgNumber(), givenValueAttrName))
          if (failed(specialize(function, input, value)))
            return signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
