#pragma once

#include "compiler_core/kernel/ir/Housing.h"

namespace stairwell::kernel {

inline constexpr llvm::StringLiteral memoryTopic = "memory";

/// What a tensor takes in the pool. A dynamic first axis counts as 1, and any other as 128.
int64_t pooledBytesOf(mlir::Value tensor);

/// The functions' blocks in which kernels can be planned.
llvm::SmallVector<mlir::Block *> graphsIn(mlir::Operation *module);

/// The pool that a function of tensors will need at each of its ops, as far as can be foreseen.
/// The windows of `kernel.bands` are not in it.
class Footprint {
public:
  /// The bytes of a tensor, with its views and the parts that lie in it, during the steps
  /// [lower, upper). Inputs, outputs and constants have none.
  struct Storage {
    mlir::Value tensor;
    int64_t bytes = 0;
    int lower = 0, upper = 0;
  };
  struct Step {
    mlir::Operation *op = nullptr;
    /// Positions in `storages`: those that it uses, and those that its result may overwrite.
    llvm::SmallVector<unsigned, 4> used{}, overwritable{};
    /// Of all storages that are alive.
    int64_t alive = 0;
  };

  explicit Footprint(mlir::Block &graph) : Footprint(graph, Housing(graph)) {}
  Footprint(mlir::Block &graph, const Housing &housing);

  /// Less than `alive` where the result takes over an input.
  int64_t bytesAt(int step) const;
  int64_t peak() const;
  /// Null for a tensor that is not in the pool.
  const Storage *storageOf(mlir::Value tensor) const;

  /// All ops but constants, in order.
  std::vector<Step> steps;
  std::vector<Storage> storages;

private:
  void findOverwritable(Step &step) const;

  llvm::DenseMap<mlir::Value, unsigned> positions;
};

/// The values that `op` or its regions take from outside.
llvm::SetVector<mlir::Value> valuesUsedBy(mlir::Operation *op);

} // namespace stairwell::kernel
