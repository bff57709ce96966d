#include "compiler_core/support/System.h"

#include <cinttypes>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/sysinfo.h>
#include <ucontext.h>
#include <unistd.h>

namespace stairwell::os {

const char *const descriptorFolder = "/proc/self/fd/";

bool signalWhenParentEnds(int signal) { return prctl(PR_SET_PDEATHSIG, signal) == 0; }

void forbidCoreDump(pid_t process) {
  constexpr rlimit none{};
  prlimit(process, RLIMIT_CORE, &none, nullptr);
}

bool isSingleThreaded() { return __libc_single_threaded; }

int openAnonymousFile() { return memfd_create("stairwell", MFD_CLOEXEC); }

bool openPipe(int ends[2]) { return pipe2(ends, O_CLOEXEC) == 0; }

bool openSocketPair(int ends[2]) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

void closeFilesFrom(posix_spawn_file_actions_t &actions, int first) {
  posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

int openUnnamedFile(const std::string &folder) {
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

bool giveName(int unnamedFile, const std::string &path) {
  return linkat(AT_FDCWD, (descriptorFolder + std::to_string(unnamedFile)).c_str(), AT_FDCWD,
                path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

std::string fileMappedAt(uintptr_t address) {
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    uintptr_t begin = 0, end = 0;
    if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR, &begin, &end) == 2 &&
        address >= begin && address < end)
      return line.substr(std::min(line.find('/'), line.size()));
  }
  return "";
}

// glibc ignores the same advice from `posix_madvise`.
void pageOut(const void *mapping, size_t bytes) {
  madvise(const_cast<void *>(mapping), bytes, MADV_DONTNEED);
}

void returnFreedMemory() { malloc_trim(0); }

int64_t physicalMemoryBytes() { return get_phys_pages() * getpagesize(); }

int64_t cacheBytes(int level) {
  if (level < 3)
    return std::max(sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE), 0L);
  // `sysconf` would add up those that this core cannot reach.
  int64_t kibibytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes;
  return kibibytes << 10;
}

uintptr_t interruptedAddress(void *context) {
  const mcontext_t &machine = static_cast<ucontext_t *>(context)->uc_mcontext;
#ifdef __aarch64__
  return machine.pc;
#else
  return machine.gregs[REG_RIP];
#endif
}

bool signalPeriodically(int signal, long nanoseconds, const std::function<void()> &work) {
  // The clocks of CPU time only tick with the scheduler.
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = gettid();
  timer_t timer = {};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
    return false;
  const itimerspec period{{0, nanoseconds}, {0, nanoseconds}};
  timer_settime(timer, 0, &period, nullptr);
  work();
  timer_delete(timer);
  return true;
}

} // namespace stairwell::os
