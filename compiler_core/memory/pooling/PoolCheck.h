#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace stairwell::pooling {

/// On a module that must not run: the pass that moved accesses to results that are computed in
/// place. No check can tell afterwards whether they still come in the right order.
constexpr llvm::StringLiteral reorderedAttribute = "krnl.reordered_by";

/// Reports buffers that overlap while both are alive, leave their pool, or do not start at a
/// multiple of `alignment`. It shares no code with the planner, which it judges too.
mlir::LogicalResult checkPools(mlir::ModuleOp module, int64_t alignment);

} // namespace stairwell::pooling
