#pragma once

#include "compiler_core/engine/rewrites/CycleWatch.h"

#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// Can copy the module after any rewrite.
class SnapshotWatch : public CycleWatch {
public:
  using CycleWatch::CycleWatch;

  /// Replacements that a conversion has put off are made in it, with casts where types differ. A
  /// value whose definition is out of the module for now is a cast of nothing. It may not verify.
  mlir::OwningOpRef<mlir::ModuleOp> snapshot() const;

  void onUndo(int64_t serial) override;
  void onDeferred(mlir::Operation *op, mlir::ValueRange values) override;
  bool onErase(mlir::Operation *op) override;
  void onDraft(mlir::Block *old, mlir::Block *draft) override;

private:
  /// Its op and values may be gone, so they are only ever looked up.
  struct Deferred {
    int64_t serial;
    mlir::Operation *op;
    llvm::SmallVector<mlir::Value, 1> values;
  };

  std::vector<Deferred> deferred;
  llvm::DenseMap<mlir::Operation *, size_t> positions;
  mlir::Block *oldBody = nullptr, *draftBody = nullptr;
};

} // namespace stairwell
