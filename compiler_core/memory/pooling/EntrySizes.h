#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"

#include <map>

namespace stairwell::pooling {

/// Finds the values that depend only on the shapes of a function's arguments, and gathers their
/// arithmetic at its start.
class EntrySizes {
public:
  explicit EntrySizes(mlir::func::FuncOp function);

  bool isKnownAtEntry(mlir::Value value);
  /// Whether every size of the buffer is.
  bool hasSizeKnownAtEntry(mlir::Value buffer);

  /// Moves the ops that compute such a value to the start. Equal values come back as the same one.
  mlir::Value hoist(mlir::Value value);
  /// Inserts after all that was hoisted or built so far.
  mlir::OpBuilder &builder();

  /// Erases the arithmetic that nothing uses, and ends this object's use.
  void finish();

private:
  mlir::Value hoistOp(mlir::Operation *op);

  mlir::func::FuncOp function;
  mlir::OpBuilder atEntry;
  /// A placeholder that keeps the builder's place while the ops after it are moved.
  mlir::Operation *end = nullptr;
  llvm::DenseMap<mlir::Value, bool> known;
  llvm::DenseMap<mlir::Value, mlir::Value> hoisted;
  std::map<std::vector<const void *>, mlir::Value> byContent;
  llvm::SmallVector<mlir::Operation *> replaced;
};

} // namespace stairwell::pooling
