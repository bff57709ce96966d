#include "compiler_core/queries/profile/Roofs.h"

#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/queries/profile/PeakLoops.h"
#include "compiler_core/support/Consent.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <barrier>
#include <fstream>
#include <thread>

namespace stairwell {
namespace {

using records::Roofs;

constexpr int64_t bytesBeyondCaches = 256 << 20;

/// The best rate of all threads at once. `prepare` gives each its work, which returns how much it
/// did.
template <typename Prepare>
double bestRate(int threads, Prepare prepare) {
  constexpr double secondsOfTrying = 0.15;
  std::atomic<double> done = 0;
  std::optional<Stopwatch> round, all;
  double best = 0;
  bool goesOn = true;
  std::barrier together(threads, [&]() noexcept {
    best = round ? std::max(best, done.exchange(0) / round->seconds()) : 0;
    goesOn = (all ? *all : all.emplace()).seconds() < secondsOfTrying;
    round.emplace();
  });
  std::vector<std::jthread> team;
  team.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    team.emplace_back([&] {
      for (auto work = prepare(); together.arrive_and_wait(), goesOn;)
        done += work();
    });
  team.clear();
  return best / 1e9;
}

Roofs measure(const krnl::Target &host, int threads) {
  const PeakLoops loops = peakLoopsFor(host.vectorBytes, host.hasFma);
  Roofs roofs;
  roofs.set_threads(threads);
  roofs.set_gflops(bestRate(threads, [&] { return loops.multiply; }));
  auto add = [&](const char *name, int64_t holds, int64_t triedByEach) {
    Roofs::Level &level = *roofs.add_levels();
    level.set_name(name);
    level.set_bytes(holds);
    for (auto loop : {loops.read, loops.update})
      level.set_gb_per_s(std::max(level.gb_per_s(), bestRate(threads, [&] {
                                    return [loop, buffer = std::vector<CacheLines>(std::max<size_t>(
                                                      triedByEach / sizeof(CacheLines),
                                                      1))]() mutable { return loop(buffer); };
                                  })));
  };
  add("L1", threads * host.l1Bytes, host.l1Bytes / 2);
  add("L2", threads * host.l2Bytes, host.l2Bytes / 3);
  if (const int64_t shared = os::cacheBytes(3); shared > 2 * host.l2Bytes * threads)
    add("L3", shared, std::min(4 * host.l2Bytes, shared / threads));
  add("memory", 0, bytesBeyondCaches / threads);
  return roofs;
}

} // namespace

Roofs roofsOfMachine(int threads, bool measuresAgain) {
  const krnl::Target host = llvm::cantFail(krnl::Target::create());
  threads = std::clamp(threads, 1, host.threads);
  const std::string folder = userFolder("XDG_CACHE_HOME", ".cache"),
                    file = llvm::formatv("{0}/roofs-{1}-{2}", folder, host.cpu, threads);
  Roofs roofs;
  if (std::ifstream known(file); !measuresAgain && roofs.ParseFromIstream(&known) &&
                                 roofs.gflops() > 0 && !roofs.levels().empty())
    return roofs;
  roofs = measure(host, threads);
  // If it cannot be kept, it is only measured again.
  (void)llvm::sys::fs::create_directories(folder);
  llvm::consumeError(
      writeFile(file, [&](llvm::raw_ostream &out) { out << roofs.SerializeAsString(); }));
  return roofs;
}

// Weights come from the level that holds those of the whole model, since they are read once a run.
void placeUnderRoofs(records::Profile &profile) {
  const Roofs &roofs = profile.roofs();
  auto levelFor = [&](double bytes) {
    return std::find_if(
        roofs.levels().begin(), roofs.levels().end() - 1,
        [&](const Roofs::Level &level) { return bytes <= static_cast<double>(level.bytes()); });
  };
  double allWeights = 0;
  for (const records::Profile::Kernel &kernel : profile.kernels())
    allWeights += kernel.weight_bytes();
  for (records::Profile::Kernel &kernel : *profile.mutable_kernels()) {
    if (kernel.calls() == 0 || (!kernel.has_flops() && !kernel.has_bytes()))
      continue;
    const double weights = kernel.weight_bytes() * kernel.calls(),
                 others = kernel.bytes() - weights;
    const auto near = levelFor(others / kernel.calls()), far = levelFor(allWeights);
    const double computing = kernel.flops() / roofs.gflops(), moving = others / near->gb_per_s(),
                 fetching = weights / far->gb_per_s();
    kernel.set_roof_ms(std::min(std::max(computing, moving + fetching) / 1e6, kernel.ms()));
    kernel.set_roof(computing > moving + fetching ? "arithmetic"
                                                  : (fetching > moving ? far : near)->name());
  }
}

} // namespace stairwell
