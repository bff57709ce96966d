include "mlir/Pass/PassBase.td"

def SettleSignatures : Pass<"settle-signatures", "mlir::ModuleOp"> {
  let summary = "Puts into functions' signatures what bufferization needs to know";
  let description = [{
    An unranked result takes the type that its value had before it was cast, as shape inference
    leaves it. An unranked tensor that is passed to a function with no body, such as
    `printMemrefF32`, is marked as only read, since MLIR cannot copy it. Integers lose their signs,
    and signatures say which were unsigned.
  }];
  let dependentDialects = ["mlir::bufferization::BufferizationDialect",
                           "mlir::tensor::TensorDialect"];
}
