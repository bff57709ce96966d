#pragma once

#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/frontends/onnx/ir/Shapes.h"

#include "mlir/IR/Builders.h"

namespace stairwell::onnx {

/// Makes onnx ops by name, with inferred types, and keeps `Shapes` up to date. If a shape rule
/// fails, the error is reported, the result has no rank and `failed()` turns true.
class GraphBuilder {
public:
  using Attributes = llvm::ArrayRef<mlir::NamedAttribute>;

  /// New ops go before `op` and have its location.
  GraphBuilder(Shapes &shapes, mlir::Operation *op);
  GraphBuilder(Shapes &shapes, const mlir::OpBuilder &builder, mlir::Location location);

  /// The first result of `onnx.<name>`. Operands that are null or left off the end are absent.
  mlir::Value op(OpName name, llvm::ArrayRef<mlir::Value> operands, Attributes attributes = {});
  /// With `resultCount` results that are tensors; any further ones are `none`.
  mlir::Operation *create(OpName name, llvm::ArrayRef<mlir::Value> operands, Attributes attributes,
                          unsigned resultCount);

  mlir::NamedAttribute intAttr(llvm::StringRef name, int64_t value);
  mlir::NamedAttribute intsAttr(llvm::StringRef name, llvm::ArrayRef<int64_t> values);
  mlir::NamedAttribute floatAttr(llvm::StringRef name, float value);
  mlir::NamedAttribute stringAttr(llvm::StringRef name, llvm::StringRef value);

  mlir::Value none();
  mlir::Value constant(mlir::ElementsAttr value);
  /// A tensor of rank 0.
  mlir::Value scalar(double value, mlir::Type elementType);
  /// A vector of i64.
  mlir::Value integers(llvm::ArrayRef<int64_t> values);
  /// A vector of i64, or a tensor of `type`: a constant if it can be, otherwise an `onnx.Sizes`.
  mlir::Value sizes(llvm::ArrayRef<Size> values, mlir::RankedTensorType type = {});

  // These return their operand where they would change nothing.
  mlir::Value reshape(mlir::Value tensor, llvm::ArrayRef<Size> shape);
  mlir::Value transpose(mlir::Value tensor, llvm::ArrayRef<int64_t> permutation);
  mlir::Value cast(mlir::Value tensor, mlir::Type elementType);

  /// Puts any op here, and runs its rule.
  mlir::Operation *insert(mlir::OperationState &state);
  /// Runs the rule of an op that something else has put here.
  mlir::Operation *infer(mlir::Operation *made);

  /// Replaces the uses of `op`'s results and erases it. An unused result's value may be null.
  void replace(mlir::Operation *op, llvm::ArrayRef<mlir::Value> values);

  bool failed() const { return anyFailed; }

  Shapes &shapes;
  mlir::OpBuilder builder;
  mlir::Location location;

private:
  bool anyFailed = false;
};

/// An op named `name` whose `sources` and `parts` are those of the formulas of `sizes`, and the
/// texts of these.
std::pair<mlir::OperationState, llvm::SmallVector<mlir::Attribute>>
withFormulas(OpName name, llvm::ArrayRef<Size> sizes, mlir::Location location);

} // namespace stairwell::onnx
