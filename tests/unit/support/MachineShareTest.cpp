#include "compiler_core/support/MachineShare.h"

#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/Scratch.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <gmock/gmock.h>

#include <fstream>

namespace stairwell {
namespace {

/// The share on a machine with that /proc/self/cgroup, and those files below /sys/fs/cgroup.
MachineShare shareWith(const char *groups, const std::map<std::string, std::string> &files) {
  ScratchFolder root;
  auto write = [&](const std::string &name, const std::string &text) {
    std::filesystem::path path = root.path() + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  write("/proc/self/cgroup", groups);
  for (const auto &[name, text] : files)
    write("/sys/fs/cgroup/" + name, text);
  return MachineShare::read(root.path());
}

TEST(MachineShare, IsTheLeastOfTheNestedGroups) {
  MachineShare share = shareWith("0::/pod/job", {{"cpu.max", "800000 100000"},
                                                 {"pod/cpu.max", "350000 100000"},
                                                 {"pod/job/cpu.max", "max 100000"},
                                                 {"pod/other/cpu.max", "100000 100000"},
                                                 {"memory.max", "5000"},
                                                 {"pod/memory.max", "max"},
                                                 {"pod/job/memory.max", "9000"}});
  EXPECT_EQ(share.cores, 3);
  EXPECT_EQ(share.memoryBytes, 5000);
}

TEST(MachineShare, FindsAContainersGroupsInVersionOne) {
  MachineShare share = shareWith("4:memory:/docker/abc/job\n2:cpu,cpuacct:/docker/abc",
                                 {{"cpu,cpuacct/cpu.cfs_quota_us", "50000"},
                                  {"cpu,cpuacct/cpu.cfs_period_us", "100000"},
                                  {"memory/memory.limit_in_bytes", "9000"},
                                  {"memory/job/memory.limit_in_bytes", "7000"}});
  EXPECT_EQ(share.cores, 1);
  EXPECT_EQ(share.memoryBytes, 7000);
}

TEST(MachineShare, IsUnsetWithoutLimits) {
  MachineShare share = shareWith(
      "1:cpu:/\n0::/",
      {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}, {"memory.max", "max"}});
  EXPECT_FALSE(share.cores || share.memoryBytes);
}

TEST(MachineShare, OpenMpsVariableOnlyLowersTheThreads) {
  unsetenv("OMP_NUM_THREADS");
  int all = usableThreads(8);
  for (auto [text, threads] :
       {std::pair{"1", 1}, {" 1,4", 1}, {"64", all}, {"0", all}, {"", all}, {"many", all}}) {
    setenv("OMP_NUM_THREADS", text, /*replace=*/1);
    EXPECT_EQ(usableThreads(8), threads) << text;
  }
  unsetenv("OMP_NUM_THREADS");
}

TEST(Target, TheNameOfThisMachinesCpuMeansThatCpuAlone) {
  mlir::MLIRContext context;
  mlir::OwningOpRef module = mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  krnl::Target own = llvm::cantFail(krnl::Target::create());
  llvm::cantFail(krnl::Target::create("", own.cpu)).attachTo(*module);
  EXPECT_EQ(krnl::Target::of(*module).features, "");
  own.attachTo(*module);
  EXPECT_EQ(krnl::Target::of(*module).features, own.features);
  EXPECT_NE(own.features, "");
}

} // namespace
} // namespace stairwell
