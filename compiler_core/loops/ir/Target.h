#pragma once

#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace mlir {
class Operation;
} // namespace mlir

namespace stairwell::krnl {

/// The machine that code is generated for. A module names it in the attributes `krnl.triple`,
/// `krnl.cpu`, `krnl.threads`, `krnl.l1_bytes` and `krnl.l2_bytes`; the rest follows from those.
struct Target {
  /// An empty triple or CPU, and 0 threads, mean this machine's. The CPU of another architecture
  /// defaults to its baseline. Fails for a triple or CPU that is unknown or not supported.
  static llvm::Expected<Target> create(llvm::StringRef triple = "", llvm::StringRef cpu = "",
                                       int threads = 0);

  /// The target of the module that is or holds `op`. The verifier has checked its attributes.
  static Target of(mlir::Operation *op);

  void attachTo(mlir::Operation *module) const;

  /// Whether this machine can run the target's code.
  bool runsHere() const;

  std::string triple;
  std::string cpu;
  /// In LLVM's spelling, beyond those that `cpu` implies.
  std::string features;
  int threads = 1;
  int vectorBytes = 16;
  int vectorRegisters = 16;
  bool hasFma = false;
  /// An instruction that widens a vector of f16.
  bool convertsHalves = false;
  /// An instruction that sums four products of bytes in each 32-bit lane of a whole vector.
  bool hasByteDotProduct = false;
  /// The same for two products of 16-bit integers.
  bool hasHalfDotProduct = false;
  /// The data caches of one core.
  int64_t l1Bytes = 0;
  int64_t l2Bytes = 0;
};

/// The most bytes that the pool may have, in the module that is or holds `op`.
std::optional<int64_t> memoryBudgetOf(mlir::Operation *op);

} // namespace stairwell::krnl
