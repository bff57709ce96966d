include "mlir/Pass/PassBase.td"

def OnnxSpecialize : Pass<"onnx-specialize", "mlir::ModuleOp"> {
  let summary = "Make constants of the inputs that decide axes or a rank";
  let description = [{
    Sizes may vary from run to run, but ranks and axes may not. An input that decides them carries
    the value that it was given as `onnx.value`, and this pass puts that constant in its place. The
    input stays in the signature, and a run that gives it another value ends with a message.
  }];
}
