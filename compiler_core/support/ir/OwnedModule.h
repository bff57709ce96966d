#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>

namespace stairwell {

/// Those of every context. A program fills it as it starts.
mlir::DialectRegistry &allDialects();

/// A module with a context of its own. Weights are named per context, so modules that are parsed
/// never share one: MLIR would rename the second `w` to `w_1`, and lose its data.
class OwnedModule {
public:
  /// With every dialect available, and no module yet.
  OwnedModule() : OwnedModule(allDialects()) {}
  explicit OwnedModule(const mlir::DialectRegistry &dialects);
  OwnedModule(OwnedModule &&) = default;
  OwnedModule &operator=(OwnedModule &&other);

  mlir::MLIRContext &context() const { return *ownContext; }
  mlir::ModuleOp get() const { return module.get(); }
  void reset(mlir::OwningOpRef<mlir::ModuleOp> other) { module = std::move(other); }

private:
  std::unique_ptr<mlir::MLIRContext> ownContext;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// The dialects that the ops in a module belong to, sorted.
std::vector<std::string> dialectsIn(mlir::ModuleOp module);

} // namespace stairwell
