#pragma once

#include "compiler_core/frontends/onnx/transforms/fold_constants/Column.h"

#include "mlir/IR/Block.h"

namespace stairwell {

/// Evaluates an elementwise op by interpreting the very `arith` and `math` ops that its lowering
/// would emit, so that an op means the same folded and at run time. Each of those ops is applied to
/// a whole column of elements at a time, which makes the cost of interpreting small.
class ScalarEvaluator {
public:
  ScalarEvaluator(mlir::Operation *op, size_t length);

  /// False if the op's formula has an op that cannot be interpreted.
  explicit operator bool() const { return complete; }

  /// To be filled before `run`, for each operand that is present.
  Column &operand(unsigned index) { return columnOf(scalars[index]); }
  const Column &run();

private:
  Column &columnOf(mlir::Value value);
  std::function<void()> compile(mlir::Operation *op);

  size_t length;
  mlir::Block formula;
  llvm::SmallVector<mlir::Value> scalars;
  mlir::Value result;
  llvm::DenseMap<mlir::Value, std::unique_ptr<Column>> columns;
  std::vector<std::function<void()>> steps;
  bool complete = true;
};

} // namespace stairwell
