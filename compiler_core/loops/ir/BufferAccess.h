#pragma once

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"

#include <optional>

namespace stairwell::krnl {

/// One load or store, of the affine, memref or vector dialect.
struct BufferAccess {
  mlir::Operation *op = nullptr;
  mlir::Value buffer;
  /// The value that is loaded or stored.
  mlir::Value element;
  bool writes = false;
  /// The indices are `map` applied to `operands`.
  mlir::AffineMap map;
  llvm::SmallVector<mlir::Value> operands;

  unsigned rank() const { return map.getNumResults(); }
  bool hasSameIndex(const BufferAccess &other, unsigned dim) const;

  /// What the index in `dim` gains in one iteration of the loop whose variable is `counter`, while
  /// the loops around that one stand still. Nothing if that is no constant.
  std::optional<int64_t> stride(unsigned dim, mlir::Value counter) const;
};

/// The loads and stores in `op`, in program order.
llvm::SmallVector<BufferAccess> accessesIn(mlir::Operation *op);

/// The buffer that `buffer` is a view of, or itself. A part of a pool is a buffer of its own.
mlir::Value underlyingBuffer(mlir::Value buffer);

/// One size of a buffer, found through the ops that define it. Null where that leads to an argument
/// with a dynamic size, or to an op that does not say.
mlir::OpFoldResult definedSize(mlir::Value buffer, int64_t axis);

/// Whether no iteration of `counter`'s loop touches an element that another one writes.
bool iterationsAreIndependent(llvm::ArrayRef<BufferAccess> accesses, mlir::Value counter);

} // namespace stairwell::krnl
