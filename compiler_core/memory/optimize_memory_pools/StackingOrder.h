#pragma once

#include "compiler_core/memory/placement/Placement.h"
#include "compiler_core/memory/pooling/PoolLayout.h"
#include "compiler_core/memory/pooling/SizeEvaluator.h"

namespace stairwell::pooling {

/// Orders of the buffers from the bottom of the pool to its top.
///
/// With dynamic sizes no order is best for all of them. The buffers are placed at many choices of
/// sizes, and a few orders are kept that between them waste least; `typical` counts most.
std::vector<Stacking> stackingOrders(mlir::func::FuncOp function, llvm::ArrayRef<Slot> slots,
                                     memory::PlacementOptions options, const SizeChoice &typical);

} // namespace stairwell::pooling
