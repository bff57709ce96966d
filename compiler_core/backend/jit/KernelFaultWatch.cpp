#include "compiler_core/backend/jit/KernelFaultWatch.h"

#include "compiler_core/support/System.h"

#include <csignal>

#include "compiler_core/support/CutFiles.h"

namespace stairwell {
namespace {

constexpr int faultSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

const Executable *watchedCode = nullptr;
Observer *faultObserver = nullptr;
struct sigaction earlierActions[std::size(faultSignals)];

void onFault(int signal, siginfo_t *details, void *context) {
  endIfFileWasCut(*details);
  llvm::StringRef kernel = watchedCode->functionAt(os::interruptedAddress(context));
  if (!kernel.empty())
    faultObserver->begin(kernel, records::Activity::KERNEL);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

} // namespace

KernelFaultWatch::KernelFaultWatch(const Executable &code, Observer &observer) {
  watchedCode = &code;
  faultObserver = &observer;
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO;
  for (auto [signal, earlier] : llvm::zip(faultSignals, earlierActions))
    sigaction(signal, &action, &earlier);
}

KernelFaultWatch::~KernelFaultWatch() {
  for (auto [signal, earlier] : llvm::zip(faultSignals, earlierActions))
    sigaction(signal, &earlier, nullptr);
}

} // namespace stairwell
