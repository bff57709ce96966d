#pragma once

#include "compiler_core/memory/pooling/SizeEvaluator.h"

namespace stairwell::pooling {

/// If the function's pools exceed its module's budget at these sizes, gives an error that names the
/// tensors at their peak.
mlir::LogicalResult checkBudget(mlir::func::FuncOp function, const SizeChoice &sizes);

} // namespace stairwell::pooling
