#include "compiler_core/support/CutFiles.h"

#include <cinttypes>
#include <fstream>
#include <mutex>

namespace stairwell {
namespace {

void (*endForCutFile)(const std::string &) = nullptr;

/// Empty if no file is mapped there.
std::string fileAt(uintptr_t address) {
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    uintptr_t begin = 0, end = 0;
    if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR, &begin, &end) == 2 &&
        address >= begin && address < end)
      return line.substr(std::min(line.find('/'), line.size()));
  }
  return "";
}

} // namespace

void endIfFileWasCut(const siginfo_t &signal) {
  if (!endForCutFile || signal.si_signo != SIGBUS || signal.si_code != BUS_ADRERR)
    return;
  // Every thread of a kernel may get here.
  static std::mutex first;
  std::lock_guard lock(first);
  if (std::string file = fileAt(reinterpret_cast<uintptr_t>(signal.si_addr)); !file.empty())
    endForCutFile(file + ": the file was cut short, or became unreadable, while it was in use");
}

void watchForCutFiles(void (*end)(const std::string &)) {
  endForCutFile = end;
  struct sigaction action = {};
  action.sa_sigaction = [](int signal, siginfo_t *details, void *) {
    endIfFileWasCut(*details);
    std::signal(signal, SIG_DFL);
    raise(signal);
  };
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

} // namespace stairwell
