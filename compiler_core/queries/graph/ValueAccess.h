#pragma once

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"

namespace stairwell {

struct ValueUse {
  bool reads = false;
  bool writes = false;
};

using Accesses = llvm::MapVector<mlir::Value, ValueUse>;

inline bool isBuffer(mlir::Value value) { return mlir::isa<mlir::BaseMemRefType>(value.getType()); }

/// The buffer behind any views of it. A piece of a pool counts as a buffer of its own.
mlir::Value viewedBuffer(mlir::Value value);

/// Finds what ops read and write, looking into their regions and the functions that they call.
class ValueAccess {
public:
  /// The values from outside `op` that it uses; buffers only if it touches their contents.
  Accesses of(mlir::Operation *op);

  /// One for each argument of a function with a body.
  llvm::SmallVector<ValueUse> ofArguments(mlir::FunctionOpInterface function);

  /// Null unless `op` calls a function with a body.
  mlir::FunctionOpInterface calleeOf(mlir::Operation *op);

private:
  llvm::SmallVector<ValueUse> ofOperands(mlir::Operation *op);

  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<ValueUse>> functions;
};

} // namespace stairwell
