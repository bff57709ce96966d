#pragma once

// What a kernel gains and loses by running in bands, in vector multiply-adds of all threads.

#include "compiler_core/kernel/ir/Banding.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/loops/ir/Target.h"

namespace stairwell::kernel {

/// Of a whole kernel.
double estimateCost(const Formula &formula, const krnl::Target &target);

/// False for a product whose schedule the user or tuning gave. Loops have only their threads
/// fitted.
bool isChosenByCostModel(const Formula &formula, const krnl::Target &target);

/// The kernel's schedule, with the height of its tiles and its threads fitted to bands of `rows`.
Schedule scheduleBand(const Formula &formula, unsigned dim, int64_t rows,
                      const krnl::Target &target);

struct BandCost {
  /// With its tiles that bands leave part empty, and the start of each call.
  double extra = 0;
  /// What is added to that if its weights must come from beyond the L2 cache for each band.
  double refetch = 0;
  int64_t weightBytes = 0;

  /// The first band ends at the row `lead`, or a multiple of `rows` from it.
  static BandCost of(const Formula &formula, const Banding &banding, int64_t rows, int64_t lead,
                     const krnl::Target &target);
};

/// Of copying so many bytes of halos.
double costOfCopies(double bytes, const krnl::Target &target);

/// Of copying parts of so many bytes into their joins, in so many calls.
double costOfJoining(int64_t bytes, int64_t calls, const krnl::Target &target);

/// What is saved when a tensor is written and read in a chain that works on `chainBytes` at a time.
double gainOfWindow(int64_t tensorBytes, int64_t chainBytes, const krnl::Target &target);

} // namespace stairwell::kernel
