#pragma once

#include "compiler_core/frontends/onnx/import/LocalFunctions.h"
#include "compiler_core/frontends/onnx/import/NodeOrder.h"
#include "compiler_core/frontends/onnx/import/TensorImporter.h"

#include "mlir/IR/Builders.h"

namespace stairwell {

/// Builds @main_graph from a model's graph, with its subgraphs as regions and its functions
/// inlined. Failures are diagnostics, at the location of the node that they are about.
class GraphImporter {
public:
  GraphImporter(const ModelFile &file, ImportedModel &imported);

  mlir::LogicalResult importMainGraph();
  std::vector<std::string> dataFiles() const { return tensors.dataFiles(); }

private:
  struct Scope;
  using Values = llvm::SmallVector<mlir::Value>;

  /// The inputs are already in `scope`.
  mlir::FailureOr<Values> importGraph(const ::onnx::GraphProto &graph, Scope &scope);
  mlir::LogicalResult importNodes(const NodeList &nodes, Scope &scope);
  mlir::LogicalResult importNode(const ::onnx::NodeProto &node, int position, Scope &scope);
  mlir::FailureOr<Values> inlineCall(const ::onnx::NodeProto &node, const LocalFunction &function,
                                     mlir::NameLoc location, mlir::ValueRange operands,
                                     Scope &caller);
  mlir::FailureOr<Values> buildOp(const ::onnx::NodeProto &node, mlir::NameLoc location,
                                  mlir::ValueRange operands, Scope &scope);
  mlir::LogicalResult importRegion(const ::onnx::GraphProto &graph, mlir::OperationState &node,
                                   Scope &outer);
  llvm::Expected<mlir::Attribute> importAttribute(const ::onnx::AttributeProto &attribute,
                                                  llvm::StringRef tensorName);
  /// Null if no value has the name. An initializer becomes a constant when it is first asked for.
  mlir::FailureOr<mlir::Value> lookUp(llvm::StringRef name, Scope &scope);

  const ::onnx::ModelProto &model;
  ImportedModel &imported;
  mlir::MLIRContext *context;
  mlir::Location nowhere;
  TensorImporter tensors;
  LocalFunctions functions;
  int64_t nodeCount = 0;
};

} // namespace stairwell
