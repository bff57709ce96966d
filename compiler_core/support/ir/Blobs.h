#pragma once

#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace stairwell {

using Blob = mlir::DialectResourceBlobManager::BlobEntry;

/// Every weight that a context has a key for, with its bytes or without.
std::vector<Blob *> blobsOf(mlir::MLIRContext &context);

/// Frees the weights that passes have replaced, which a context would keep for ever.
class BlobSweeper {
public:
  /// Looks through the module only if its context has gained weights since the last time.
  void sweep(mlir::ModuleOp module);

private:
  size_t knownBlobs = 0;
};

/// Turns the large inline constants of MLIR text into blobs, like those of an imported model.
void outlineLargeConstants(mlir::ModuleOp module);

} // namespace stairwell
