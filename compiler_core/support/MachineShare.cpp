#include "compiler_core/support/MachineShare.h"

#include <algorithm>
#include <fstream>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

/// No limit is written as "max" or -1.
void lowerTo(std::optional<int64_t> &limit, std::istream &&amount) {
  if (int64_t value = 0; amount >> value && value > 0)
    limit = std::min(limit.value_or(value), value);
}

void lowerCores(std::optional<int64_t> &cores, std::istream &quota, std::istream &period) {
  if (int64_t allowed = 0, each = 0; quota >> allowed && period >> each && allowed > 0 && each > 0)
    cores = std::min(cores.value_or(INT64_MAX), std::max<int64_t>(allowed / each, 1));
}

void lowerToGroup(MachineShare &share, const fs::path &group) {
  std::ifstream both(group / "cpu.max");
  lowerCores(share.cores, both, both);
  std::ifstream quota(group / "cpu.cfs_quota_us"), period(group / "cpu.cfs_period_us");
  lowerCores(share.cores, quota, period);
  lowerTo(share.memoryBytes, std::ifstream(group / "memory.max"));
  lowerTo(share.memoryBytes, std::ifstream(group / "memory.limit_in_bytes"));
}

} // namespace

MachineShare MachineShare::read(const fs::path &root) {
  MachineShare share;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is ID:CONTROLLERS:PATH, and version 2 names no controllers.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    fs::path mount = root / "sys/fs/cgroup" / controllers;
    // A container may have its own group mounted, and yet be told the path from the host's root.
    fs::path group = fs::path(path).relative_path();
    std::error_code absent;
    while (!group.empty() && !fs::exists(mount / group, absent))
      group = group.string().substr(
          std::min(group.begin()->string().size() + 1, group.string().size()));
    for (; !group.empty(); group = group.parent_path())
      lowerToGroup(share, mount / group);
    lowerToGroup(share, mount);
  }
  return share;
}

int usableThreads(int cores) {
  static const std::optional<int64_t> allowed = MachineShare::read().cores;
  cores = static_cast<int>(std::min<int64_t>(cores, allowed.value_or(cores)));
  // Of a list, the first is for the outermost loops.
  const char *wish = std::getenv("OMP_NUM_THREADS");
  long wanted = wish ? std::strtol(wish, nullptr, 10) : 0;
  return wanted > 0 && wanted < cores ? static_cast<int>(wanted) : cores;
}

} // namespace stairwell
