#pragma once

#include "compiler_core/memory/pooling/ByteCounts.h"
#include "compiler_core/memory/pooling/Lifetimes.h"
#include "compiler_core/memory/pooling/Pools.h"

namespace stairwell::pooling {

/// Why a buffer cannot lie in a pool that is allocated once, at the function's entry.
enum class Obstacle { SizeFromData, Escapes, InLoopNest, UnusualType };

std::optional<Obstacle> obstacleTo(const Lifetime &buffer, EntrySizes &entry);

/// The function's unplanned buffers that can share such a pool, in order.
llvm::SmallVector<const Lifetime *> movableBuffers(mlir::func::FuncOp function,
                                                   const Lifetimes &lifetimes, EntrySizes &entry);

/// Erases a buffer that has no uses, and its pool if that is then empty.
void removeFromPool(krnl::GetRefOp buffer, EntrySizes &entry);

/// A buffer to be placed, which is alive during the steps [lower, upper).
struct Slot {
  krnl::GetRefOp buffer;
  int64_t lower;
  int64_t upper;
};

/// From the bottom of a pool to its top.
using Stacking = llvm::SmallVector<Slot>;

/// Moves buffers into one new pool, and erases the pools that this empties. Each buffer lies just
/// above the earlier ones that are alive with it, whatever the sizes turn out to be. Of several
/// stackings of the same buffers, a run takes the lowest.
mlir::memref::AllocOp stackInOnePool(mlir::func::FuncOp function,
                                     llvm::ArrayRef<Stacking> stackings, EntrySizes &entry,
                                     ByteCounts &counts);

} // namespace stairwell::pooling
