#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// Puts it where fusion and the scheduler look. Warns if it was made for another target.
llvm::Error attachSteering(const records::Steering &steering, mlir::ModuleOp module);

/// A JSON file, which docs/tuning.md describes.
llvm::Expected<records::Steering> readSteering(llvm::StringRef file);
llvm::Error saveSteering(const records::Steering &steering, llvm::StringRef file);

} // namespace stairwell
