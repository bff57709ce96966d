#include "compiler_core/session/blame/FaultyStep.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/session/blame/Trial.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr unsigned leastTimeLimit = 60;
/// How many times as long as the plain model a trial may take.
constexpr double slowestTrial = 20;

class Bisection {
public:
  Bisection(Session &session, const records::BlameRequest &request, OnStageError onTried)
      : session(session), request(request), onTried(onTried) {
    fault.tolerance = request.has_tolerance() ? request.tolerance() : defaultBlameTolerance;
  }

  Expected<FaultyStep> run() {
    if (Error error = open())
      return error;
    session.observer().begin("running the model with the necessary passes alone");
    Stopwatch watch;
    Expected<Tensors> plain = outputsOf(stages.front());
    fault.timeLimit = leastTimeLimit + slowestTrial * watch.seconds();
    std::string failure = compileInChild();
    if (!plain && failure.empty())
      return plain.takeError();

    // A pass may fail over what an earlier one got wrong, so wrong numbers are sought first.
    if (std::optional<Tensors> expected = expectedToOptional(std::move(plain)))
      bisect(*expected);
    if (fault.stage.empty() && !failure.empty())
      blameFailure(failure);
    return fault;
  }

private:
  Error open() {
    auto onOpened = [&](const records::Opened &found) { opened = found; };
    Error error = session.compile(request.recipe(), onOpened, [&](const records::Stage &input) {
      stages.push_back(input);
      return false;
    });
    if (!error && opened.format() == records::Opened::DUMPS)
      return badInput("another compiler's dumps cannot be run");
    return error;
  }

  /// Lists the stages that can be made, and returns why the next cannot, if there is one.
  std::string compileInChild() {
    session.observer().begin("compiling");
    int last = count_if(opened.pipeline().steps(), [](auto &step) { return !step.disabled(); });
    auto compile = [&](Observer &observer) -> Expected<Tensors> {
      if (Error error = session.sharedWith(observer)->compile(
              request.recipe(), [](auto &) {}, [&](auto &stage) { return stage.index() < last; }))
        return error;
      return Tensors();
    };
    std::string failure = toString(isolate(compile, fault.timeLimit).takeError());
    append_range(stages, session.finishedStages(stages.front().key(), opened.pipeline()));
    return failure;
  }

  Expected<Tensors> outputsOf(const records::Stage &stage) {
    auto run = [&](Observer &observer) -> Expected<Tensors> {
      Expected<OwnedModule> module = session.copy(stage.key());
      if (!module)
        return module.takeError();
      return compileAndRun(std::move(*module), {}, request.inputs(), observer);
    };
    return isolate(run, fault.timeLimit);
  }

  /// Empty if the stage gives the expected outputs.
  std::string symptomOf(const records::Stage &stage, const Tensors &expected) {
    session.observer().begin("trying the stage after " + stage.pass());
    records::StageError verdict;
    Deviation deviation;
    if (Expected<Tensors> outputs = outputsOf(stage))
      deviation = deviationOf(*outputs, expected, fault.tolerance);
    else
      verdict.set_failure(deviation.symptom = toString(outputs.takeError()));
    verdict.set_stage(stage.key());
    verdict.set_agrees(deviation.symptom.empty());
    verdict.set_largest_absolute_error(deviation.largestError);
    onTried(verdict);
    return deviation.symptom;
  }

  void bisect(const Tensors &expected) {
    auto changed =
        to_vector(make_filter_range(stages, [](auto &stage) { return stage.changed(); }));
    size_t good = 0;
    size_t bad = changed.size() - 1;
    std::string symptom = bad == good ? "" : symptomOf(changed[bad], expected);
    if (symptom.empty())
      return;
    while (bad - good > 1) {
      size_t middle = (good + bad) / 2;
      if (std::string found = symptomOf(changed[middle], expected); found.empty())
        good = middle;
      else
        bad = middle, symptom = found;
    }
    fault.stage = changed[bad].key();
    accuse(changed[bad].step(), changed[bad].index(), symptom);
  }

  void blameFailure(const std::string &failure) {
    int step = stages.back().has_step() ? stages.back().step() + 1 : 0;
    while (step < opened.pipeline().steps_size() && opened.pipeline().steps(step).disabled())
      ++step;
    if (step < opened.pipeline().steps_size())
      accuse(step, stages.size(), failure);
  }

  void accuse(int step, int index, const std::string &symptom) {
    const auto &steps = opened.pipeline().steps();
    fault.pipeline.mutable_steps()->Add(steps.begin(), steps.begin() + step + 1);
    fault.blame.set_pass(stepName(steps[step]).str());
    fault.blame.set_step(step);
    fault.blame.set_index(index);
    fault.blame.set_symptom(symptom);
  }

  Session &session;
  const records::BlameRequest &request;
  OnStageError onTried;
  records::Opened opened;
  std::vector<records::Stage> stages;
  FaultyStep fault;
};

} // namespace

Expected<FaultyStep> findFaultyStep(Session &session, const records::BlameRequest &request,
                                    OnStageError onTried) {
  return Bisection(session, request, onTried).run();
}

} // namespace stairwell
