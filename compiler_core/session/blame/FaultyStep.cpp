// A stage is judged by finishing it with the necessary passes alone, and running it. The right
// outputs are those that the input gives so, unless expected ones show that those are wrong too.
// Then a necessary pass is at fault, and is sought by doing without each in turn.

#include "compiler_core/session/blame/FaultyStep.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/Rewrites.pb.h"
#include "compiler_core/session/blame/Trial.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/tensors/TensorFiles.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "mlir/IR/Verifier.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr unsigned leastTimeLimit = 60;
/// How many times as long as the plain model a trial may take.
constexpr double slowestTrial = 20;
/// At -O3, kernels take the place of most of what this pass writes.
constexpr StringLiteral plainLowering = "convert-onnx-to-krnl";

/// The first of (good, bad] that `isBad`, which gives nothing where it cannot tell.
std::optional<size_t> firstBad(size_t good, size_t bad,
                               function_ref<std::optional<bool>(size_t)> isBad) {
  while (bad - good > 1) {
    size_t middle = (good + bad) / 2;
    std::optional<bool> verdict = isBad(middle);
    if (!verdict)
      return std::nullopt;
    (*verdict ? bad : good) = middle;
  }
  return bad;
}

class Bisection {
public:
  Bisection(Session &session, const records::BlameRequest &request, OnStageError onTried)
      : session(session), request(request), onTried(onTried) {
    fault.tolerance = request.has_tolerance() ? request.tolerance() : defaultBlameTolerance;
  }

  Expected<FaultyStep> run() {
    if (Error error = open())
      return error;
    // A tool's crash is the fault to name, and there may be nothing that runs.
    if (!toolFailure.empty()) {
      blameFailure(toolFailure);
      return fault;
    }
    if (Error error = findStart())
      return error;
    // A folder's outputs say nothing about inputs that are not the folder's.
    const records::Inputs &inputs = request.inputs();
    if (!request.expected_files().empty() || inputs.files_size() + inputs.values_size() == 0)
      if (Error error = readExpectedOutputs(request.expected_files(), inputs, opened.signature())
                            .moveInto(right))
        return error;

    session.observer().begin("running the model with the necessary passes alone");
    Stopwatch watch;
    Expected<Tensors> plain = outputsOf(start);
    fault.timeLimit = leastTimeLimit + slowestTrial * watch.seconds();
    std::string failure = opened.format() == records::Opened::DUMPS ? "" : compileInChild();
    changed = {start};
    llvm::copy_if(drop_begin(stages, start.index() + 1), std::back_inserter(changed),
                  std::mem_fn(&records::Stage::changed));
    // A pass may fail over what an earlier one got wrong, so wrong numbers are sought first.
    if (plain) {
      searchFromInput(std::move(*plain));
    } else {
      Error unrunnable = plain.takeError();
      if ((right.empty() || !searchFromFirstThatRuns()) && failure.empty())
        return unrunnable;
      consumeError(std::move(unrunnable));
    }
    if (fault.blame.pass().empty() && !failure.empty())
      blameFailure(failure);
    return fault;
  }

private:
  /// Makes the input, and all stages that are another compiler's.
  Error open() {
    auto onOpened = [&](const records::Opened &found) { opened = found; };
    Error error = session.compile(request.recipe(), onOpened, [&](const records::Stage &stage) {
      stages.push_back(stage);
      const std::optional<int> last = indexOfLastStep(opened);
      const int next = stage.has_step() ? stage.step() + 1 : 0;
      return !last || (stage.index() < *last && next < sizeOfToolPart(opened.pipeline()) &&
                       hasToolSteps(opened.pipeline()));
    });
    if (!error || stages.empty() || !hasToolSteps(opened.pipeline()))
      return error;
    std::vector<records::Diagnostic> errors = toDiagnostics(std::move(error));
    if (errors.front().command().empty())
      return make_error<DiagnosedError>(std::move(errors));
    toolFailure = errors.front().message();
    return Error::success();
  }

  /// Whether Stairwell can turn a stage into machine code. If not, it says nothing of any pass.
  bool canBeJudged(const records::Stage &stage) {
    if (stage.kind() == records::Stage::MLIR)
      return true;
    auto lower = [&](Observer &observer) -> Expected<Tensors> {
      Expected<OwnedModule> module = session.copy(stage.key());
      if (Error error = module ? Program::compile(std::move(*module), observer).takeError()
                               : module.takeError())
        return error;
      return Tensors();
    };
    session.observer().begin("reading the stage after " + stage.pass());
    auto loaded = expectedToOptional(session.load(stage.key()));
    return loaded && !(*loaded)->isSketch &&
           !errorToBool(isolate(lower, fault.timeLimit).takeError());
  }

  Error findStart() {
    auto first =
        find_if(stages, [&](auto &stage) { return stage.changed() && canBeJudged(stage); });
    if (first == stages.end())
      return badInput("no stage is in upstream dialects alone, so none can be run");
    start = *first;
    if (start.kind() != records::Stage::TEXT)
      return Error::success();
    Expected<OwnedModule> module = session.copy(start.key());
    if (!module)
      return module.takeError();
    if (auto entry =
            module->get().lookupSymbol<mlir::func::FuncOp>(entryFunctions(module->get()).front()))
      if (auto signature = expectedToOptional(entrySignatureOf(entry)))
        *opened.mutable_signature() = *signature;
    return Error::success();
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
    stages.resize(1);
    append_range(stages, session.finishedStages(stages.front().key(), opened.pipeline()));
    return failure;
  }

  /// `rewrite` is 0 for the whole stage.
  Expected<Tensors> outputsOf(const records::Stage &stage, int rewrite = 0, bool isTuned = false) {
    auto run = [&](Observer &observer) -> Expected<Tensors> {
      Expected<OwnedModule> module =
          rewrite == 0 ? session.copy(stage.key())
                       : session.sharedWith(observer)->copyAfterRewrite(stage.key(), rewrite);
      if (!module)
        return module.takeError();
      if (mlir::ScopedDiagnosticHandler quiet(&module->context(), [](mlir::Diagnostic &) {});
          rewrite > 0 && failed(mlir::verify(module->get())))
        return badInput("the IR is half converted");
      std::vector<std::string> work = workLeftIn(module->get());
      records::Pipeline passes = isTuned ? pipelineOf({}, work) : finishingPipeline(work);
      for (records::Step &step : *passes.mutable_steps())
        step.set_disabled(stepName(step) == avoided);
      return compileAndRun(std::move(*module), passes, request.inputs(), observer);
    };
    return isolate(run, fault.timeLimit);
  }

  /// Outputs may be expected of only the first few.
  Deviation deviationFrom(const Tensors &outputs) const {
    return deviationOf(
        ArrayRef(outputs).take_front(fault.isAgainstExpected ? right.size() : outputs.size()),
        right, fault.tolerance);
  }

  bool agrees(Expected<Tensors> outputs) const {
    std::optional<Tensors> values = expectedToOptional(std::move(outputs));
    return values && deviationFrom(*values).symptom.empty();
  }

  /// Empty if the stage gives the right outputs.
  std::string symptomOf(const records::Stage &stage) {
    session.observer().begin("trying the stage after " + stage.pass());
    records::StageError verdict;
    Deviation deviation;
    if (Expected<Tensors> outputs = outputsOf(stage))
      deviation = deviationFrom(*outputs);
    else
      verdict.set_failure(deviation.symptom = toString(outputs.takeError()));
    verdict.set_stage(stage.key());
    verdict.set_agrees(deviation.symptom.empty());
    verdict.set_largest_absolute_error(deviation.largestError);
    onTried(verdict);
    return deviation.symptom;
  }

  void searchFromInput(Tensors plain) {
    fault.isAgainstExpected = !right.empty();
    std::string symptom = right.empty() ? "" : deviationFrom(plain).symptom;
    // All that is known is that the fault is here or among the stages that cannot run.
    if (!symptom.empty() && start.index() > 0)
      return accuseStage(start, "the first stage that can run is wrong already: " + symptom,
                         /*ranBefore=*/false);
    if (!symptom.empty() && (findNecessaryPass(symptom) || agrees(outputsOf(changed.back()))))
      return;
    fault.isAgainstExpected = false;
    right = std::move(plain);
    bisect(0);
    if (fault.blame.pass().empty() && !symptom.empty())
      fault.blame.set_symptom(symptom);
  }

  bool findNecessaryPass(const std::string &symptom) {
    std::optional<OwnedModule> input = expectedToOptional(session.copy(start.key()));
    const records::Pipeline necessary =
        input ? finishingPipeline(workLeftIn(input->get())) : records::Pipeline();
    for (const records::Step &step : necessary.steps()) {
      avoided = stepName(step);
      session.observer().begin("trying without " + avoided);
      if (!agrees(outputsOf(start)))
        continue;
      bisect(0);
      if (fault.blame.pass().empty())
        accuseByName(avoided, symptom);
      return true;
    }
    avoided.clear();
    session.observer().begin("trying the tuned pipeline");
    if (none_of(necessary.steps(), [](auto &step) { return step.pass() == plainLowering; }) ||
        !agrees(outputsOf(start, 0, /*isTuned=*/true)))
      return false;
    accuseByName(plainLowering, "in plain loops, though not at -O3, " + symptom);
    return true;
  }

  /// For a model that needs passes of the user's to run at all. False if no stage runs.
  bool searchFromFirstThatRuns() {
    fault.isAgainstExpected = true;
    auto runs = [&](size_t at) { return !errorToBool(outputsOf(changed[at]).takeError()); };
    auto first = std::ranges::find_if(std::views::iota(size_t{1}, changed.size()), runs);
    if (*first == changed.size())
      return false;
    if (std::string symptom = symptomOf(changed[*first]); symptom.empty())
      bisect(*first);
    else
      accuseStage(changed[*first], symptom, /*ranBefore=*/false);
    return true;
  }

  void bisect(size_t good) {
    std::string symptom;
    size_t bad = changed.size();
    while (bad - good > 1) {
      // The last is tried first, since most often nothing is wrong.
      const size_t at = symptom.empty() ? bad - 1 : (good + bad) / 2;
      if (!canBeJudged(changed[at])) {
        changed.erase(changed.begin() + at);
        --bad;
      } else if (std::string found = symptomOf(changed[at]); found.empty()) {
        good = at;
      } else {
        symptom = found;
        bad = at;
      }
    }
    if (symptom.empty())
      return;
    if (session.stored(changed[bad].previous())->stage().content() != changed[good].content())
      symptom += formatv(" (or a pass since stage {0}, whose results cannot be run)",
                         changed[good].index());
    accuseStage(changed[bad], symptom, /*ranBefore=*/true);
  }

  void findRewrite(const records::Stage &stage, bool ranBefore) {
    session.observer().begin("listing the rewrites of " + stage.pass());
    std::optional<records::Rewrites> all = expectedToOptional(session.rewrites(stage.key()));
    if (!all || all->rewrites().empty())
      return;
    // Until the last op that only this pass can lower is gone, nothing runs.
    if (!ranBefore && count_if(all->rewrites(), [](auto &each) { return each.has_serial(); }) > 1)
      return;
    bool stageRuns = !errorToBool(outputsOf(stage).takeError());
    auto isBad = [&](size_t at) -> std::optional<bool> {
      session.observer().begin("trying rewrite " + Twine(at) + " of " + stage.pass());
      std::optional<Tensors> outputs = expectedToOptional(outputsOf(stage, at));
      if (!outputs)
        return stageRuns ? std::nullopt : std::optional(true);
      return !deviationFrom(*outputs).symptom.empty();
    };
    std::optional<size_t> bad = ranBefore ? firstBad(0, all->rewrites_size(), isBad) : 1;
    if (!bad || !all->rewrites(*bad - 1).has_serial())
      return;
    const records::Rewrites::Rewrite &rewrite = all->rewrites(*bad - 1);
    fault.blame.set_rewrite(*bad);
    fault.blame.set_rewrites(all->rewrites_size());
    fault.blame.set_pattern(all->names(rewrite.pattern()));
    for (int32_t node : rewrite.nodes())
      fault.nodesOfRewrite.push_back(all->names(node));
  }

  void accuseStage(const records::Stage &stage, const std::string &symptom, bool ranBefore) {
    fault.stage = stage.key();
    if (stage.has_step())
      accuse(stage.step(), stage.index(), symptom);
    else
      name(stage.pass(), stage.index(), symptom);
    if (stage.kind() == records::Stage::MLIR)
      findRewrite(stage, ranBefore);
  }

  /// The pipeline may leave the pass to those that finish it.
  void accuseByName(StringRef pass, const std::string &symptom) {
    auto stage =
        find_if(stages, [&](auto &each) { return each.pass() == pass && each.has_step(); });
    if (stage != stages.end())
      return accuse(stage->step(), stage->index(), symptom);
    name(pass, stages.size(), symptom);
  }

  void name(StringRef pass, int index, const std::string &symptom) {
    fault.blame.set_pass(pass.str());
    fault.blame.set_index(index);
    fault.blame.set_symptom(symptom);
  }

  void blameFailure(const std::string &failure) {
    int step = stages.back().has_step() ? stages.back().step() + 1 : 0;
    while (step < opened.pipeline().steps_size() && opened.pipeline().steps(step).disabled())
      ++step;
    if (step < opened.pipeline().steps_size())
      accuse(step, stages.size(), failure);
    fault.isAgainstExpected = false;
  }

  void accuse(int step, int index, const std::string &symptom) {
    const auto &steps = opened.pipeline().steps();
    fault.pipeline.mutable_steps()->Add(steps.begin(), steps.begin() + step + 1);
    fault.blame.set_step(step);
    name(stepName(steps[step]), index, symptom);
    if (!steps[step].by_tool())
      return;
    fault.input = *session.stored(stages[index - 1].key());
    fault.tool = fault.input.has_tool() ? fault.input.tool() : request.recipe().tool();
    fault.tool.set_seconds(request.recipe().tool().seconds());
  }

  Session &session;
  const records::BlameRequest &request;
  OnStageError onTried;
  records::Opened opened;
  std::vector<records::Stage> stages;
  /// The first that can run.
  records::Stage start;
  /// That one, and the later ones that changed anything.
  SmallVector<records::Stage, 0> changed;
  std::string toolFailure;
  Tensors right;
  /// A necessary pass that stages are finished without.
  std::string avoided;
  FaultyStep fault;
};

} // namespace

Expected<FaultyStep> findFaultyStep(Session &session, const records::BlameRequest &request,
                                    OnStageError onTried) {
  return Bisection(session, request, onTried).run();
}

} // namespace stairwell
