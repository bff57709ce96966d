#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace stairwell {

/// Numbers a module's ops in pre-order, the module itself being 0. Records name ops by these ids.
class OpIds {
public:
  explicit OpIds(mlir::ModuleOp module);

  mlir::ModuleOp module() const { return mlir::cast<mlir::ModuleOp>(byId.front()); }
  llvm::ArrayRef<mlir::Operation *> ops() const { return byId; }
  int32_t size() const { return byId.size(); }

  /// Null if there is no such op.
  mlir::Operation *op(int32_t id) const { return id >= 0 && id < size() ? byId[id] : nullptr; }
  /// -1 for an op of another module.
  int32_t idOf(mlir::Operation *op) const { return ids.lookup_or(op, -1); }
  /// The id of the last op nested in `op`, or its own.
  int32_t lastIdIn(mlir::Operation *op) const;

private:
  std::vector<mlir::Operation *> byId;
  llvm::DenseMap<mlir::Operation *, int32_t> ids;
};

} // namespace stairwell
