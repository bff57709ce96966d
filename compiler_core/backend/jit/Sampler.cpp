#include "compiler_core/backend/jit/Sampler.h"

#include "llvm/ADT/ScopeExit.h"

#include <atomic>
#include <csignal>
#include <ucontext.h>
#include <unistd.h>

namespace stairwell {
namespace {

/// Not round, so that it does not keep step with a short model.
constexpr long nanosecondsApart = 199'933;
constexpr size_t mostSamples = 1 << 20;

std::vector<uintptr_t> samples;
std::atomic<size_t> taken;

void onTimer(int, siginfo_t *, void *context) {
  if (taken < samples.size())
    samples[taken++] = interruptedAddress(context);
}

} // namespace

uintptr_t interruptedAddress(void *context) {
  const mcontext_t &machine = static_cast<ucontext_t *>(context)->uc_mcontext;
#ifdef __aarch64__
  return machine.pc;
#else
  return machine.gregs[REG_RIP];
#endif
}

llvm::Expected<std::vector<uintptr_t>> sampleAddresses(llvm::function_ref<llvm::Error()> work) {
  samples.resize(mostSamples);
  taken = 0;
  struct sigaction action = {}, earlier = {};
  action.sa_sigaction = onTimer;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, &earlier);
  const llvm::scope_exit restore([&] { sigaction(SIGPROF, &earlier, nullptr); });

  // The clocks of CPU time only tick with the scheduler.
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGPROF;
  event._sigev_un._tid = gettid();
  timer_t timer = {};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
    return llvm::createStringError("there is no timer to sample with: " +
                                   llvm::errnoAsErrorCode().message());
  const itimerspec period{{0, nanosecondsApart}, {0, nanosecondsApart}};
  timer_settime(timer, 0, &period, nullptr);
  llvm::Error error = work();
  timer_delete(timer);
  samples.resize(taken);
  if (error)
    return error;
  return std::exchange(samples, {});
}

} // namespace stairwell
