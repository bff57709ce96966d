#pragma once

#include "compiler_core/memory/placement/Placement.h"
#include "compiler_core/memory/pooling/PoolLayout.h"
#include "compiler_core/memory/pooling/SizeEvaluator.h"

namespace stairwell::pooling {

/// Sorts buffers from the bottom of the pool to its top.
///
/// With dynamic sizes no order is best for all of them. The buffers are placed at a few choices of
/// sizes, and the order that wastes least over those choices wins; `typical` counts most.
void sortBottomUp(mlir::func::FuncOp function, llvm::SmallVectorImpl<Slot> &slots,
                  memory::PlacementOptions options, const SizeChoice &typical);

} // namespace stairwell::pooling
