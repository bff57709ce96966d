#include "compiler_core/session/Experiments.h"

#include "compiler_core/backend/jit/KernelFaultWatch.h"
#include "compiler_core/backend/jit/PrintedText.h"
#include "compiler_core/records/Timing.h"
#include "compiler_core/session/MemoryPlans.h"
#include "compiler_core/session/Profiling.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr double defaultSeconds = 2;

/// Code without timers, which has been run once.
struct Contender {
  Program program;
  std::vector<records::Tensor> inputs;
  /// So many runs are timed as one, which makes a turn long enough for the clock.
  int batch = 1;
};

Expected<Contender> prepare(const records::MeasureRequest &request, Session &session,
                            records::Measures &measures) {
  constexpr double shortestTurn = 0.004;
  Expected<OwnedModule> module = session.lastModuleOf(request.recipe());
  if (!module)
    return module.takeError();
  Expected<Program> program = Program::compile(std::move(*module), session.observer());
  if (!program)
    return program.takeError();
  Executable &code = program->executable();
  auto inputs = resolveInputs(code.signature(), request.inputs());
  if (!inputs)
    return inputs.takeError();
  session.observer().begin("running the model");
  const KernelFaultWatch faults(code, session.observer());
  const Stopwatch first;
  auto outputs = code.run(*inputs);
  const bool isSlow = first.seconds() > 50 * shortestTurn;
  if (!outputs)
    return outputs.takeError();
  measures.mutable_outputs()->Assign(outputs->begin(), outputs->end());
  uint64_t sum = 0;
  for (const records::Tensor &input : *inputs)
    sum = 31 * sum + xxh3_64bits(input.SerializeAsString());
  measures.set_inputs(utohexstr(sum));
  int batch = isSlow;
  for (const Stopwatch watch; !isSlow && (batch == 0 || watch.seconds() < shortestTurn); ++batch)
    if (Error error = code.runAgain())
      return error;
  return Contender{std::move(*program), std::move(*inputs), batch};
}

Expected<double> takeTurn(Contender &contender) {
  Executable &code = contender.program.executable();
  // The other has just had the caches, which matters only to a short run.
  if (Error error = contender.batch > 1 ? code.runAgain() : Error::success())
    return error;
  const Stopwatch watch;
  for (int run = 0; run < contender.batch; ++run)
    if (Error error = code.runAgain())
      return error;
  return 1000 * watch.seconds() / contender.batch;
}

using Times = std::array<std::vector<double>, 2>;

/// Compiles both anew, and returns the ratios of its turns.
Expected<std::vector<double>> timeRound(const records::CompareRequest &request, double seconds,
                                        Session &session, records::Comparison &result,
                                        Times &times) {
  constexpr size_t fewestTurns = 3;
  Expected<Contender> a = prepare(request.a(), session, *result.mutable_a());
  if (!a)
    return withPlace("A", a.takeError());
  Expected<Contender> b = prepare(request.b(), session, *result.mutable_b());
  if (!b)
    return withPlace("B", b.takeError());
  session.observer().begin("timing both by turns");
  std::vector<double> ratios;
  for (const Stopwatch watch; ratios.size() < fewestTurns || watch.seconds() < seconds;) {
    for (size_t side : {ratios.size() % 2, 1 - ratios.size() % 2})
      if (Error error = takeTurn(side == 0 ? *a : *b).moveInto(times[side].emplace_back()))
        return error;
    ratios.push_back(times[1].back() / times[0].back());
  }
  return ratios;
}

/// Code that can be run may still have no kernels to time, and no pool.
std::optional<ProfiledProgram> withTimers(const records::MeasureRequest &request,
                                          Session &session) {
  return expectedToOptional(ProfiledProgram::compile(request.recipe(), request.inputs(), session));
}

void keepProfile(ProfiledProgram &program, Session &session, records::Measures &measures) {
  *measures.mutable_profile() = program.profile();
  records::MemoryRequest request;
  request.set_stage(measures.profile().stage());
  for (const records::TensorSpec &input : program.signature().inputs())
    for (const records::TensorSpec &given : measures.profile().inputs())
      if (given.name() == input.name())
        for (auto [name, size] : zip(input.size_names(), given.shape()))
          if (!name.empty())
            (*request.mutable_sizes())[name] = size;
  if (auto plan = expectedToOptional(memoryPlan(request, session)))
    measures.set_pool_bytes(plan->pool_bytes());
}

/// Each of them in turn, for about that long.
Error profileAll(ArrayRef<std::pair<const records::MeasureRequest *, records::Measures *>> all,
                 double seconds, Session &session) {
  constexpr int mostRuns = 1000, runsInATurn = 2;
  std::vector<std::optional<ProfiledProgram>> programs;
  for (auto [request, measures] : all)
    programs.push_back(withTimers(*request, session));
  const Stopwatch watch;
  for (int runs = 0; runs == 0 || (watch.seconds() < seconds && runs < mostRuns);
       runs += runsInATurn)
    for (std::optional<ProfiledProgram> &program : programs)
      for (int run = 0; program && run < runsInATurn; ++run)
        if (Error error = program->run())
          return error;
  for (auto [program, each] : zip(programs, all))
    if (program)
      keepProfile(*program, session, *each.second);
  return Error::success();
}

} // namespace

Expected<records::Measures> measure(const records::MeasureRequest &request, Session &session) {
  const PrintedText dropped;
  records::Measures measures;
  if (Error error = prepare(request, session, measures).takeError())
    return error;
  if (Error error = profileAll({{&request, &measures}}, defaultSeconds / 4, session))
    return error;
  return measures;
}

Expected<records::Comparison> compare(const records::CompareRequest &request, Session &session) {
  // Small models, whose times depend most on where they land in memory, get all the rounds.
  constexpr size_t mostRounds = 4;
  const double seconds = request.seconds() > 0 ? request.seconds() : defaultSeconds;
  const PrintedText dropped;
  records::Comparison result;
  std::vector<std::vector<double>> rounds;
  Times times;
  for (const Stopwatch watch;
       rounds.size() < 2 || (rounds.size() < mostRounds && watch.seconds() < 2 * seconds);)
    if (Error error = timeRound(request, seconds / mostRounds, session, result, times)
                          .moveInto(rounds.emplace_back()))
      return error;
  const TimeRatio ratio = TimeRatio::of(rounds);
  result.set_time_ratio(ratio.ratio);
  result.set_spread(ratio.spread);
  result.set_turns(times[0].size());
  result.set_a_ms(medianOf(times[0]));
  result.set_b_ms(medianOf(times[1]));
  if (Error error =
          profileAll({{&request.a(), result.mutable_a()}, {&request.b(), result.mutable_b()}},
                     seconds / 2, session))
    return error;
  return result;
}

} // namespace stairwell
