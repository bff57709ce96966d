#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

namespace stairwell::pooling {

/// Values for the dynamic sizes of a function's arguments. A size has its name in
/// `onnx.dim_params`, or else one like `input[0]`.
struct SizeChoice {
  std::map<std::string, int64_t> byName;
  /// Whole shapes, by the position of their argument. They take precedence.
  std::vector<std::vector<int64_t>> shapes;
  /// For the others: a first axis, which is mostly a batch, and any other axis.
  int64_t leading = 1;
  int64_t inner = 128;
};

/// Works out a function's size arithmetic for one choice of its arguments' sizes.
class SizeEvaluator {
public:
  SizeEvaluator(mlir::func::FuncOp function, const SizeChoice &choice);

  /// For the body of the function that a call reaches.
  SizeEvaluator(mlir::func::FuncOp callee, mlir::ValueRange operands, SizeEvaluator &caller);

  /// Each dynamic size once, with the value chosen for it.
  llvm::ArrayRef<std::pair<std::string, int64_t>> sizes() const { return named; }

  /// A copy for one iteration of a loop. Nothing that depends on `counter` may have been asked yet.
  SizeEvaluator assuming(mlir::Value counter, int64_t value) const;

  /// Nothing for what depends on data, and for sizes that are negative or overflow.
  std::optional<int64_t> valueOf(mlir::Value value);
  std::optional<int64_t> sizeOf(mlir::Value buffer, int64_t axis);
  std::optional<int64_t> bytesOf(mlir::Value buffer);

private:
  void bind(mlir::func::FuncOp callee, mlir::ValueRange operands, SizeEvaluator &caller);
  mlir::Attribute evaluate(mlir::Value value);
  mlir::Attribute fold(mlir::Operation *op);

  std::vector<std::pair<std::string, int64_t>> named;
  llvm::DenseMap<std::pair<mlir::Value, int64_t>, int64_t> argumentSizes;
  llvm::DenseMap<mlir::Value, mlir::Attribute> values;
};

} // namespace stairwell::pooling
