#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/SymbolTable.h"

#include <vector>

namespace stairwell::pooling {

struct Access {
  int step;
  mlir::OpOperand *operand;
};

/// When a `memref.alloc` or `krnl.getref`, or any view of it, is in use.
struct Lifetime {
  mlir::Operation *definition = nullptr;
  /// The buffer, then its views.
  llvm::SmallVector<mlir::Value> aliases;
  /// In order of steps.
  llvm::SmallVector<Access> accesses;
  /// The steps [lower, upper).
  int lower = 0;
  int upper = 0;
  /// The steps, or the loops around them, with which it starts and ends. Null if it is never
  /// accessed, or escapes.
  mlir::Operation *first = nullptr;
  mlir::Operation *last = nullptr;
  /// Whether it is returned, yielded, or passed where it cannot be followed. It then lasts for the
  /// whole function.
  bool escapes = false;
};

/// Orders a function's work into steps, and finds the steps during which each buffer holds data.
///
/// A step is an op that accesses memory, such as a loop nest or a call. Sequential control flow
/// that defines buffers of its own is opened into the steps inside it, one branch after the other.
/// A buffer that is defined outside a loop and used in it lasts for the whole loop.
class Lifetimes {
public:
  explicit Lifetimes(mlir::func::FuncOp function);

  llvm::ArrayRef<mlir::Operation *> steps() const { return stepOps; }
  /// In the order of their definitions. Pools are not among them.
  llvm::ArrayRef<Lifetime> buffers() const { return lifetimes; }
  const Lifetime &of(mlir::Operation *definition) const {
    return lifetimes[positions.at(definition)];
  }

private:
  void numberSteps(mlir::Region &region, const llvm::DenseSet<mlir::Operation *> &opened);
  Lifetime follow(mlir::Operation *definition, mlir::SymbolTableCollection &symbols) const;
  void addAccess(Lifetime &lifetime, mlir::OpOperand &operand) const;

  std::vector<mlir::Operation *> stepOps;
  /// The steps [first, second) of each step and each opened op.
  llvm::DenseMap<mlir::Operation *, std::pair<int, int>> spans;
  llvm::DenseSet<mlir::Operation *> isStep;
  std::vector<Lifetime> lifetimes;
  llvm::DenseMap<mlir::Operation *, size_t> positions;
};

/// Whether only sequential control flow lies between an op and its function, so that one instance
/// of it is running at a time.
bool runsSequentially(mlir::Operation *op);

struct AccessKind {
  bool reads = true;
  bool writes = true;
};

/// What an op does to a memref operand, by its effects or its kernel's `krnl.access`.
AccessKind kindOf(mlir::OpOperand &operand, mlir::SymbolTableCollection &symbols);

} // namespace stairwell::pooling
