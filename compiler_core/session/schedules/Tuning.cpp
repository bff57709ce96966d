// Each kernel climbs from its schedule to a faster neighbour, alone. The one that has the most time
// to give back for each trial so far goes next. What the kernels have gained counts only once the
// whole model, timed by turns with the last one that counted, has shown it.

#include "compiler_core/session/schedules/Tuning.h"

#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/session/Profiling.h"
#include "compiler_core/session/schedules/KernelBench.h"
#include "compiler_core/session/schedules/Turns.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include <deque>
#include <set>

namespace stairwell {
namespace {

using records::Steering;
using Verdict = TimeRatio::Verdict;

constexpr double secondsOfGlance = 0.015, secondsOfSecondLook = 0.1;
/// A gain of this share of the model's time is worth compiling the whole of it.
constexpr double worthConfirming = 0.05;

struct Climber {
  std::string key;
  /// What the profile shows that it could give back, and how many formulas it is.
  double spareMs = 0;
  int count = 1;
  int trials = 0;
  double ratio = 1;
  /// Schedules, each with the key of the kernel or of a part of it.
  std::deque<std::pair<std::string, std::string>> untried{};
  std::set<std::pair<std::string, std::string>> seen{};
  std::unique_ptr<LoneKernel::Version> best{};

  double promise() const { return untried.empty() ? -1 : spareMs / (4 + trials); }
};

class Tuner {
public:
  Tuner(const records::TuneRequest &request, Session &session,
        llvm::function_ref<void(const records::Trial &)> onTrial,
        llvm::function_ref<llvm::Error(const records::Tuned &)> onTuned)
      : request(request), session(session), onTrial(onTrial), onTuned(onTuned) {}

  llvm::Error run() {
    if (llvm::Error error = start())
      return error;
    while (watch.seconds() + secondsToConfirm < request.seconds() && !climbers.empty()) {
      Climber &next = *std::ranges::max_element(climbers, {}, &Climber::promise);
      if (next.untried.empty())
        break;
      if (llvm::Error error = step(next))
        return error;
      if (pendingMs > nextCheck * tuned.after_ms() &&
          watch.seconds() > lastConfirmed + 4 * secondsToConfirm)
        if (llvm::Error error = confirm())
          return error;
    }
    if (llvm::Error error = pendingMs > 0 ? confirm() : llvm::Error::success())
      return error;
    return report();
  }

private:
  llvm::Error report() {
    tuned.set_seconds(watch.seconds());
    return onTuned(tuned);
  }

  llvm::Expected<Program> compileWhole(const Steering &steering) {
    records::Recipe recipe = request.recipe();
    *recipe.mutable_steering() = steering;
    Observer nobody;
    llvm::Expected<OwnedModule> module = session.sharedWith(nobody)->lastModuleOf(recipe);
    llvm::Expected<Program> program =
        module ? Program::compile(std::move(*module), nobody) : module.takeError();
    if (!program)
      return program.takeError();
    if (!inputs)
      if (llvm::Error error =
              resolveInputs(program->executable().signature(), request.inputs()).moveInto(inputs))
        return error;
    const PrintedText dropped;
    if (llvm::Error error = program->executable().run(*inputs).takeError())
      return error;
    return program;
  }

  double secondsOfTurns() const { return std::clamp(request.seconds() / 40, 0.1, 2.0); }

  llvm::Error start() {
    if (llvm::Error error = KernelBench::of(request.recipe(), session).moveInto(bench))
      return error;
    llvm::Expected<records::Schedules> listed = bench->list(request.recipe().steering());
    if (!listed)
      return listed.takeError();
    *tuned.mutable_steering() = pending = listed->steering();
    session.observer().begin("timing the whole model");
    const Stopwatch confirming;
    if (llvm::Error error = compileWhole(pending).moveInto(kept))
      return error;
    auto turns = Turns::of(kept->executable(), kept->executable(), secondsOfTurns() / 4);
    if (!turns)
      return turns.takeError();
    secondsToConfirm = confirming.seconds() + secondsOfTurns();
    tuned.set_before_ms(turns->ms[0]);
    tuned.set_after_ms(turns->ms[0]);
    if (llvm::Error error = report())
      return error;
    return findClimbers(*listed);
  }

  llvm::Error findClimbers(const records::Schedules &listed) {
    llvm::StringMap<double> spareOfNode;
    if (request.key().empty()) {
      records::ProfileRequest timing;
      *timing.mutable_recipe() = request.recipe();
      *timing.mutable_inputs() = request.inputs();
      timing.set_runs(3);
      llvm::Expected<records::Profile> times = profile(timing, session);
      if (!times)
        return times.takeError();
      for (const records::Profile::Kernel &kernel : times->kernels())
        for (const std::string &node : kernel.nodes())
          spareOfNode[node] += (kernel.ms() - 0.9 * kernel.roof_ms()) / kernel.nodes_size();
    }
    for (const records::Schedules::Kernel &kernel : listed.kernels()) {
      if (request.key().empty() ? !kernel.part_of().empty() : kernel.key() != request.key())
        continue;
      Climber &climber = climbers.emplace_back(
          Climber{.key = kernel.part_of().empty() ? kernel.key() : kernel.part_of(),
                  .count = kernel.ops_size()});
      for (const std::string &node : kernel.nodes())
        climber.spareMs += spareOfNode.lookup(node);
      if (llvm::Error error = lookAround(climber))
        return error;
    }
    return climbers.empty() && !request.key().empty()
               ? badInput("no kernel has the key '{0}'", request.key())
               : llvm::Error::success();
  }

  llvm::Error lookAround(Climber &climber) {
    records::Schedules around;
    if (llvm::Error error = bench->describe(climber.key, pending, around))
      return error;
    climber.untried.clear();
    for (const records::Schedules::Kernel &kernel : around.kernels()) {
      climber.seen.emplace(kernel.key(), kernel.schedule());
      for (const std::string &other : kernel.alternatives())
        if (!climber.seen.contains({kernel.key(), other}))
          climber.untried.emplace_back(kernel.key(), other);
    }
    return llvm::Error::success();
  }

  llvm::Error step(Climber &climber) {
    if (!climber.best) {
      auto own = bench->build(climber.key, pending, request.inputs(), session.observer());
      if (!own) {
        climber.untried.clear();
        return passOver(climber, own.takeError());
      }
      climber.best = std::move(own->version);
      return llvm::Error::success();
    }
    const auto [key, schedule] = *climber.seen.insert(climber.untried.front()).first;
    climber.untried.pop_front();
    Steering tried = pending;
    (*tried.mutable_schedules())[key] = schedule;
    auto other = bench->build(climber.key, tried, request.inputs(), session.observer());
    if (!other)
      return passOver(climber, other.takeError());
    auto turns = Turns::of(*climber.best->code, *other->version->code, secondsOfGlance,
                           bench->evictedBytes());
    if (turns && turns->ratio.ratio < 0.98)
      turns = Turns::of(*climber.best->code, *other->version->code, secondsOfSecondLook,
                        bench->evictedBytes());
    if (!turns)
      return turns.takeError();
    ++climber.trials;
    tuned.set_trials(tuned.trials() + 1);
    records::Trial trial;
    trial.set_key(key);
    trial.set_schedule(schedule);
    trial.set_ms(turns->ms[1]);
    trial.set_ratio(climber.ratio * turns->ratio.ratio);
    trial.set_seconds(watch.seconds());
    trial.set_is_best(turns->ratio.verdict() == Verdict::Faster);
    onTrial(trial);
    if (!trial.is_best())
      return llvm::Error::success();
    pending = tried;
    pendingMs += climber.count * turns->ms[0] * (1 - turns->ratio.ratio);
    climber.ratio = trial.ratio();
    climber.best = std::move(other->version);
    return lookAround(climber);
  }

  llvm::Error passOver(const Climber &climber, llvm::Error why) {
    session.observer().onDiagnostic(makeDiagnostic(
        records::Diagnostic::WARNING, "a trial of " + climber.key + " is passed over: " +
                                          toDiagnostics(std::move(why)).front().message()));
    return llvm::Error::success();
  }

  /// What is within noise stays pending, since more may add to it.
  llvm::Error confirm() {
    session.observer().begin("timing the whole model");
    llvm::Expected<records::Schedules> used = bench->list(pending);
    llvm::Expected<Program> other = used ? compileWhole(used->steering()) : used.takeError();
    auto turns = other ? Turns::of(kept->executable(), other->executable(), secondsOfTurns())
                       : other.takeError();
    if (!turns)
      return turns.takeError();
    lastConfirmed = watch.seconds();
    if (turns->ratio.verdict() == Verdict::WithinNoise) {
      nextCheck += worthConfirming;
      return llvm::Error::success();
    }
    pendingMs = 0;
    nextCheck = worthConfirming;
    if (turns->ratio.verdict() == Verdict::Slower)
      return goBack();
    kept.reset();
    kept.emplace(std::move(*other));
    *tuned.mutable_steering() = used->steering();
    tuned.set_after_ms(tuned.after_ms() * turns->ratio.ratio);
    return report();
  }

  llvm::Error goBack() {
    pending = tuned.steering();
    for (Climber &climber : climbers)
      if (std::exchange(climber.best, nullptr))
        if (llvm::Error error = lookAround(climber))
          return error;
    return llvm::Error::success();
  }

  const records::TuneRequest &request;
  Session &session;
  llvm::function_ref<void(const records::Trial &)> onTrial;
  llvm::function_ref<llvm::Error(const records::Tuned &)> onTuned;
  const Stopwatch watch;
  std::shared_ptr<KernelBench> bench;
  std::deque<Climber> climbers;
  std::optional<std::vector<records::Tensor>> inputs;
  /// The whole model with the schedules of `tuned`.
  std::optional<Program> kept;
  records::Tuned tuned;
  Steering pending;
  double pendingMs = 0, nextCheck = worthConfirming, secondsToConfirm = 0, lastConfirmed = 0;
};

} // namespace

llvm::Expected<records::Schedules> listSchedules(const records::Recipe &recipe, Session &session) {
  auto bench = KernelBench::of(recipe, session);
  return bench ? (*bench)->list(recipe.steering()) : bench.takeError();
}

llvm::Expected<records::Trial> trySchedule(const records::TrialRequest &request, Session &session) {
  auto bench = KernelBench::of(request.recipe(), session);
  return bench ? (*bench)->attempt(request, session.observer()) : bench.takeError();
}

llvm::Error tune(const records::TuneRequest &request, Session &session,
                 llvm::function_ref<void(const records::Trial &)> onTrial,
                 llvm::function_ref<llvm::Error(const records::Tuned &)> onTuned) {
  return Tuner(request, session, onTrial, onTuned).run();
}

} // namespace stairwell
