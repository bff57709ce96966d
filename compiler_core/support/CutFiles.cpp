#include "compiler_core/support/CutFiles.h"

#include "compiler_core/support/System.h"

#include <mutex>

namespace stairwell {
namespace {

void (*endForCutFile)(const std::string &) = nullptr;

} // namespace

void endIfFileWasCut(const siginfo_t &signal) {
  if (!endForCutFile || signal.si_signo != SIGBUS || signal.si_code != BUS_ADRERR)
    return;
  // Every thread of a kernel may get here.
  static std::mutex first;
  std::lock_guard lock(first);
  if (std::string file = os::fileMappedAt(reinterpret_cast<uintptr_t>(signal.si_addr));
      !file.empty())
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
