#pragma once

#include "compiler_core/frontends/onnx/ir/Number.h"
#include "compiler_core/frontends/onnx/to_loops/Lowering.h"

namespace stairwell {

/// Builds `scf` loops and branches, for algorithms whose steps depend on data and so cannot be
/// scheduled. Positions and counts are i64 Numbers.
class SequentialCode {
public:
  using Number = onnx::Number;
  using Numbers = llvm::SmallVector<Number>;

  explicit SequentialCode(Lowering &lowering) : lowering(lowering), builder(lowering.builder) {}

  Number integer(Size size);
  Number fromIndex(mlir::Value index);
  mlir::Value asIndex(Number position);

  /// A buffer as a vector.
  mlir::Value flat(mlir::Value tensor);
  Number load(mlir::Value vector, Number position, bool isUnsigned = false);
  void store(Number value, mlir::Value vector, Number position);
  /// The value of a tensor that has one element.
  Number only(mlir::Value tensor);

  void forEach(Number count, llvm::function_ref<void(Number)> body);
  void forEach(Number begin, Number end, llvm::function_ref<void(Number)> body);
  /// The same, carrying values from `initial` through the iterations.
  Numbers reduce(Number count, llvm::ArrayRef<Number> initial,
                 llvm::function_ref<Numbers(Number, Numbers)> body);
  Numbers repeatWhile(llvm::ArrayRef<Number> initial, llvm::function_ref<Number(Numbers)> condition,
                      llvm::function_ref<Numbers(Numbers)> body);
  /// The same with a state of any values, buffers too.
  mlir::ValueRange
  repeatWhile(mlir::ValueRange initial, llvm::function_ref<Number(mlir::ValueRange)> condition,
              llvm::function_ref<llvm::SmallVector<mlir::Value>(mlir::ValueRange)> body);
  /// A constant condition makes no branch.
  void when(Number condition, llvm::function_ref<void()> body);
  /// `value` runs only where the condition holds.
  Number valueIf(Number condition, Number otherwise, llvm::function_ref<Number()> value);

private:
  Numbers wrap(mlir::ValueRange values);

  Lowering &lowering;
  mlir::ImplicitLocOpBuilder &builder;
};

} // namespace stairwell
