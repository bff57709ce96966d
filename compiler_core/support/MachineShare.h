#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace stairwell {

/// What a process's control groups allow it: the least that its own and those above it say.
struct MachineShare {
  /// Whole ones, and at least 1.
  std::optional<int64_t> cores;
  std::optional<int64_t> memoryBytes;

  /// Of this process, in either version of cgroups. `root` holds /proc and /sys.
  static MachineShare read(const std::filesystem::path &root = "/");
};

/// `cores`, or fewer if the control groups or OMP_NUM_THREADS say so.
int usableThreads(int cores);

} // namespace stairwell
