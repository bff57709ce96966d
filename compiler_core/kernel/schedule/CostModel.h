#pragma once

#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/ir/Reasons.h"

// Every choice of tiles, vectors and threads is made here, from sizes and the target alone. A size
// may be `ShapedType::kDynamic`.

namespace stairwell::kernel {

struct ProductSizes {
  int64_t batch = 1, rows = 1, columns = 1, depth = 1;
  /// The part of the depth that lies side by side in the left operand.
  int64_t denseDepth = 1;
  /// Of a sum, and of an element of a panel.
  int64_t sumBytes = 4, weightBytes = 4;
  /// Whether each vector of weights is computed from codes as it is loaded.
  bool isCoded = false;
};

struct RegisterTile {
  int64_t rows = 1;
  int64_t columns = 1;
  /// The product's estimated time with this tile, in vector multiply-adds.
  double cost = 0;
};

/// Those whose sums fit the registers, the cheapest first. `panelWidth` is 0 unless the right
/// operand is packed already.
llvm::SmallVector<RegisterTile> rankTiles(const ProductSizes &sizes, const krnl::Target &target,
                                          int64_t panelWidth);
RegisterTile chooseTile(const ProductSizes &sizes, const krnl::Target &target,
                        int64_t panelWidth = 0, const Reasons &why = {});

/// All of a product's schedule but its microkernel.
Schedule orderTiles(const ProductSizes &sizes, RegisterTile tile, const krnl::Target &target,
                    const Reasons &why = {});

struct AttentionSizes {
  int64_t batch = 1, queries = 1, keys = 1, depth = 1, columns = 1;
};

Schedule tileAttention(const AttentionSizes &sizes, const krnl::Target &target, const Reasons &why);

/// The outputs on each side of a Winograd tile, for a 3x3 convolution of f32 whose result has the
/// shape [batch, height, width, filters]. 0 if the direct sum is expected to be faster.
int64_t chooseWinogradTile(llvm::ArrayRef<int64_t> result, int64_t channels,
                           const krnl::Target &target, const Reasons &why);

/// How many plain scalar ops it takes, once they are vectorised, to repay starting threads.
inline constexpr double leastThreadedWork = 100'000;

/// `work` is in such ops, and infinite if it is not known.
bool isWorthThreads(double work, const krnl::Target &target, const Reasons &why);

/// What is taken for a number of iterations that is not known, in an outer and an inner loop.
inline constexpr int64_t assumedOuterTrips = 128, assumedInnerTrips = 8;

/// A loop that could run in vectors.
struct VectorLoop {
  int64_t trips = 0;
  /// Of the elements that it loads and stores.
  int64_t widestBytes = 0;
  /// How often it reaches an element that is next to the last iteration's.
  double adjacentAccesses = 0;
  /// Whether it, or a loop in it, carries totals; and whether it calls a function such as `exp`.
  bool reduces = false, isHeavy = false;
  /// Whether it is one pass over a row that a kernel folds; and whether a window slides along the
  /// loop around it.
  bool isSweep = false, slides = false;
  /// The iterations of the longest nest inside it, and the bytes of the largest array that it uses.
  double innerTrips = 0, largestBytes = 0;

  /// The loads and stores that vectors would save. A gather saves nothing.
  double gain(const krnl::Target &target) const;
  int64_t chooseLanes(const krnl::Target &target) const;
  /// Whether it should change places with the loop around it.
  bool goesOutside(const krnl::Target &target) const;
};

/// Sets `parallel` and `chunk`, given the iterations of the leading loops that threads may share.
void shareLoops(Schedule &schedule, llvm::ArrayRef<int64_t> trips, const krnl::Target &target);

} // namespace stairwell::kernel
