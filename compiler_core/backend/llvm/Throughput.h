#pragma once

#include "compiler_core/loops/ir/Target.h"

#include "llvm/ADT/ArrayRef.h"

namespace stairwell {

/// What llvm-mca makes of a loop's body.
struct Throughput {
  double cycles;
  std::string bottleneck;

  /// Nothing if LLVM has no model of this CPU, or of one of the instructions.
  static std::optional<Throughput> of(llvm::ArrayRef<uint8_t> code, const krnl::Target &target);
};

} // namespace stairwell
