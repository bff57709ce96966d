#include "compiler_core/backend/jit/Sampler.h"

#include "compiler_core/support/System.h"

#include "llvm/ADT/ScopeExit.h"

#include <atomic>
#include <csignal>

namespace stairwell {
namespace {

/// Not round, so that it does not keep step with a short model.
constexpr long nanosecondsApart = 199'933;
constexpr size_t mostSamples = 1 << 20;

std::vector<uintptr_t> samples;
std::atomic<size_t> taken;

void onTimer(int, siginfo_t *, void *context) {
  if (taken < samples.size())
    samples[taken++] = os::interruptedAddress(context);
}

} // namespace

llvm::Expected<std::vector<uintptr_t>> sampleAddresses(llvm::function_ref<llvm::Error()> work) {
  samples.resize(mostSamples);
  taken = 0;
  struct sigaction action = {}, earlier = {};
  action.sa_sigaction = onTimer;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, &earlier);
  const llvm::scope_exit restore([&] { sigaction(SIGPROF, &earlier, nullptr); });

  llvm::Error error = llvm::Error::success();
  if (!os::signalPeriodically(SIGPROF, nanosecondsApart,
                              [&] { error = llvm::joinErrors(std::move(error), work()); }))
    return llvm::createStringError("there is no timer to sample with: " +
                                   llvm::errnoAsErrorCode().message());
  samples.resize(taken);
  if (error)
    return error;
  return std::exchange(samples, {});
}

} // namespace stairwell
