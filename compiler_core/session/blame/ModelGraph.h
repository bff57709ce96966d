#pragma once

#include "compiler_core/frontends/Source.h"
#include "compiler_core/session/blame/Trial.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace stairwell {

/// A model at the onnx level, as a list of ops whose results can be looked at and which can be cut
/// out. What changes the module is meant to be called inside `isolate`, which undoes it.
class ModelGraph {
public:
  static llvm::Expected<ModelGraph> open(const records::Recipe &recipe, Observer &observer);

  mlir::ModuleOp module() const { return source.module.get(); }

  /// The ops that compute tensors, in order. Constants are not among them.
  llvm::ArrayRef<mlir::Operation *> ops() const { return computing; }

  /// The results of those ops that are results of their ONNX node, and not steps within it.
  std::vector<mlir::Value> nodeResults() const;

  /// The name of an op's node, or else of its kind and line.
  static std::string nodeOf(mlir::Operation *op);

  /// A value's name in the ONNX file, or else its node's.
  std::string nameOf(mlir::Value value) const;

  /// The values that `outputs` have when the model is compiled by `pipeline`.
  llvm::Expected<Tensors> evaluate(llvm::ArrayRef<mlir::Value> outputs,
                                   const records::Pipeline &pipeline,
                                   const records::Inputs &inputs);

  /// Evaluates every value with the necessary passes alone, for `cutDownTo`.
  llvm::Error recordValues(const records::Inputs &inputs);

  /// A part of the model, in which ops are in order.
  struct Part {
    std::vector<mlir::Operation *> ops;
    bool weightsAreInputs = false;
  };

  /// The recorded results of a part that it does not use itself: what it gives when cut out.
  Tensors outputsOf(const Part &part) const;

  /// Leaves only `part`. What the rest computed for it become inputs, whose recorded values are
  /// returned.
  records::Inputs cutDownTo(const Part &part);

  OwnedModule takeModule() { return std::move(source.module); }

private:
  ModelGraph(Source source, mlir::func::FuncOp entry);

  void setOutputs(llvm::ArrayRef<mlir::Value> outputs);
  std::vector<mlir::Value> sinksOf(const Part &part) const;

  Source source;
  mlir::func::FuncOp entry;
  std::vector<mlir::Operation *> computing;
  llvm::DenseMap<mlir::Value, std::string> tensorNames;
  llvm::DenseMap<mlir::Value, records::Tensor> recorded;
};

} // namespace stairwell
