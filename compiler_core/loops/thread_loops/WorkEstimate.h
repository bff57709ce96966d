#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"

namespace stairwell {

/// About how many operations an op runs, with those of the functions that it calls. An inner loop
/// counts as long as it is in the first iteration of those around it.
class WorkEstimate {
public:
  /// Calls are followed to functions inside `scope`.
  WorkEstimate(mlir::Operation *op, mlir::Operation *scope, mlir::SymbolTableCollection &symbols);

  /// Unset if it depends on sizes or data.
  std::optional<double> constant() const;

  /// Puts code before the op that says whether the work is at least `least`. Null if that is not
  /// known before the op runs, or is known already.
  mlir::Value buildIsAtLeast(double least);

private:
  /// A number plus an f32 that `code` computes, which may be null.
  struct Amount {
    double number = 0;
    mlir::Value computed;
  };
  /// One call of a function, or the op itself.
  struct Frame {
    mlir::Operation *call = nullptr;
    Frame *caller = nullptr;
    llvm::DenseMap<mlir::Value, mlir::Value> copies{};
  };

  std::optional<Amount> workOf(mlir::Operation *op, Frame &frame);
  std::optional<Amount> workInside(mlir::Operation *op, Frame &frame);
  std::optional<Amount> tripsOf(mlir::OpFoldResult lower, mlir::OpFoldResult upper,
                                mlir::OpFoldResult step, Frame &frame);
  std::optional<Amount> amountOf(mlir::OpFoldResult integer, Frame &frame);
  mlir::Value beforehand(mlir::OpFoldResult integer, Frame &frame);
  mlir::Value copyOf(mlir::Value value, Frame &frame);
  mlir::Value valueOf(Amount amount);
  Amount product(Amount left, Amount right);

  mlir::Operation *root;
  mlir::Operation *scope;
  mlir::SymbolTableCollection &symbols;
  mlir::Block code;
  mlir::ImplicitLocOpBuilder builder;
  int visitedOps = 0;
  std::optional<Amount> total;
};

} // namespace stairwell
