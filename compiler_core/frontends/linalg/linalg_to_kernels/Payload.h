#pragma once

#include "compiler_core/frontends/linalg/linalg_to_kernels/Nest.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

namespace stairwell {

/// Whether formulas and their buffers hold such elements.
bool isKernelElement(mlir::Type type);

/// Why the scalar code of an op cannot be in a formula; null if it can.
const char *obstacleInPayload(mlir::Block &body);

/// Copies the values of an op's scalar code into its formula, as they are asked for.
class Payload {
public:
  /// `argument` gives the value of one of the body's arguments.
  Payload(mlir::Block &body, Nest &nest, std::function<mlir::Value(unsigned)> argument)
      : body(body), nest(nest), argument(std::move(argument)) {}

  mlir::Value operator()(mlir::Value original);
  mlir::Value index(unsigned loop);

private:
  mlir::Value build(mlir::OpResult original);
  mlir::Value copy(mlir::OpResult original);

  mlir::Block &body;
  Nest &nest;
  std::function<mlir::Value(unsigned)> argument;
  llvm::DenseMap<mlir::Value, mlir::Value> copies;
};

/// Between float types; anything else stays as it is.
mlir::Value asFloat(mlir::Value value, mlir::Type type, mlir::ImplicitLocOpBuilder &builder);

/// A result of a reducing op that is `combiner(accumulator, term)`.
struct Accumulation {
  mlir::OpOperand *init;
  mlir::arith::AtomicRMWKind kind;
  mlir::Value term;
};

/// For each result that is used. Nothing unless they are all of that form, and no term depends on
/// an accumulator.
std::optional<llvm::SmallVector<Accumulation>> accumulationsOf(mlir::linalg::LinalgOp op);

/// What `value` is computed from in `body`, with itself.
llvm::SetVector<mlir::Value> ingredientsOf(mlir::Value value, mlir::Block &body);

/// Why an op on tensors or buffers can be no formula; null if it can be one.
const char *obstacleToKernel(mlir::linalg::LinalgOp op);

} // namespace stairwell
