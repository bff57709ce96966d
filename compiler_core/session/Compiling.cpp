// Session::compile: the stages of a recipe, whoever makes them.

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/StageWriter.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/TextStages.h"
#include "compiler_core/engine/tool/LitTest.h"
#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/foreign/text/SketchModule.h"
#include "compiler_core/frontends/mlir/RunLine.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/records/Edit.pb.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/session/CommandLine.h"
#include "compiler_core/session/ListingStages.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include <llvm/Support/FileSystem.h>

using namespace llvm;

namespace stairwell {

namespace {

using records::Diagnostic;
using records::Pipeline;
using records::Step;

/// Longer files are written by programs, and mostly weights.
bool isShortText(StringRef file) {
  uint64_t size = 0;
  return !sys::fs::file_size(file, size) && size < 4'000'000;
}

Step takeover() {
  Step step;
  step.set_takes_over(true);
  return step;
}

/// Between a tool's text and a pass of Stairwell's there is one step that takes over.
Pipeline withTakeovers(const Pipeline &pipeline, bool isText) {
  Pipeline result;
  for (const Step &step : pipeline.steps()) {
    const bool isOwn = step.has_pass() && !step.by_tool() && !step.disabled();
    if ((isOwn || step.takes_over()) && std::exchange(isText, false))
      *result.add_steps() = takeover();
    isText |= step.by_tool() && !step.disabled();
    if (!step.takes_over())
      *result.add_steps() = step;
  }
  return result;
}

class Compile {
public:
  const records::Recipe &recipe;
  Store &store;
  StageReader &reader;
  Observer &observer;
  function_ref<void(const records::Opened &)> onOpened;
  function_ref<bool(const records::Stage &)> onStage;
  function_ref<void(const records::FoundBase &)> onBase;

  Error run() {
    if (frontEndFor(recipe.file()).isRecorded())
      return listDumps();
    if (Error error = openTool())
      return showAsText(std::move(error));
    StageWriter::Result input = writer.addInput(recipe, tool ? &*tool : nullptr);
    if (!input)
      return showAsText(input.takeError());
    opened = input->opened();
    if (opened.format() == records::Opened::MLIR && isShortText(recipe.file()))
      if (auto text = expectedToOptional(addUnparsedInput(recipe, store)))
        *opened.mutable_source() = std::move(*text);
    planSteps(*input);
    announce();
    if (!deliver(input->stage()))
      return Error::success();
    if (Error error = runSteps(); error || hasStopped)
      return error;
    if (awaitsTakeover)
      if (Error error = goOnFromTool(); error || hasStopped)
        return error;
    if (test)
      if (Error error = checkTest())
        return error;
    const records::StoredStage &last = writer.lastStage();
    return last.stage().kind() == records::Stage::MLIR && last.work_left().empty()
               ? addListings(writer, store, onStage)
               : Error::success();
  }

  // The rest is its own business, and public only so that it is an aggregate.
  StageWriter writer{store, reader, observer};
  std::optional<ToolEngine> tool{};
  std::optional<LitTest> test{};
  records::Opened opened{};
  int nextStep = 0, edits = 0;
  /// Named pipelines before this step have been opened, as far as they can be.
  int openedUpTo = 0;
  bool awaitsTakeover = false, hasStopped = false;
  StringMap<StringRef> phases{};
  std::string phase{};
  std::optional<records::Stage> lastOfTool{};

private:
  bool deliver(const records::Stage &stage) {
    if (stage.kind() == records::Stage::TEXT)
      lastOfTool = stage;
    hasStopped = !onStage(stage);
    return !hasStopped;
  }

  bool isNamedPipeline(const Step &step) const {
    const records::PassDescription *pass =
        tool && step.by_tool() && !step.disabled() ? tool->tool.find(stepName(step)) : nullptr;
    return pass && pass->is_pipeline();
  }

  void announce() {
    const auto &steps = opened.pipeline().steps();
    opened.set_is_partial(awaitsTakeover ||
                          any_of(drop_begin(steps, openedUpTo),
                                 [&](const Step &step) { return isNamedPipeline(step); }));
    if (opened.expected_stages() == 0 || !steps.empty())
      opened.set_expected_stages(1 + std::ranges::count(steps, false, &Step::disabled) +
                                 listingCount);
    opened.clear_arguments();
    for (std::string &argument : argumentsOf(recipe))
      opened.add_arguments(std::move(argument));
    if (tool)
      *opened.mutable_tool_files() = tool->tool.facts.files();
    onOpened(opened);
  }

  Error listDumps() {
    if (recipe.has_tool())
      return badInput("{0} holds dumps, which no tool can take; export one stage as MLIR first",
                      recipe.file());
    observer.begin("reading the file");
    opened.set_format(records::Opened::DUMPS);
    Expected<RecordedStages> listed =
        addRecordedStages(recipe, store, [&](const records::Stage &stage) {
          if (stage.index() == 0)
            announce();
          return deliver(stage);
        });
    if (!listed || hasStopped)
      return listed.takeError();
    if (!listed->unfinishedPass.empty())
      observer.onDiagnostic(
          makeDiagnostic(Diagnostic::WARNING, "the log ends before the result of the pass '" +
                                                  listed->unfinishedPass + "'"));
    opened = listed->opened;
    announce();
    return Error::success();
  }

  Error openTool() {
    if (!recipe.has_tool())
      return hasToolSteps(recipe.pipeline())
                 ? badInput("the pipeline has passes of a tool, but names no tool")
                 : Error::success();
    Expected<Tool> found = Tool::open(recipe.tool(), store, observer);
    if (!found)
      return found.takeError();
    if (auto file = recipe.tool().follows_run_line() && frontEndFor(recipe.file()).name == "mlir"
                        ? expectedToOptional(MlirFile::read(recipe.file()))
                        : std::nullopt;
        file && !toolOfRunLine(file->runLine()).empty()) {
      test.emplace(*file, recipe.file(), *found);
      records::Tool settings = recipe.tool();
      settings.mutable_arguments()->Add(test->arguments.begin(), test->arguments.end());
      found = Tool::open(settings, store, observer);
      if (!found)
        return found.takeError();
    }
    tool.emplace(std::move(*found), store, reader);
    return Error::success();
  }

  /// A file that cannot be compiled can still be read. That is no failure if it is simply another
  /// compiler's, or of another version and nothing more is wanted.
  Error showAsText(Error failure) {
    std::vector<Diagnostic> errors = toDiagnostics(std::move(failure));
    std::optional<MlirFile> file;
    if (frontEndFor(recipe.file()).name == "mlir" &&
        (errors.front().line() > 0 || recipe.has_tool()))
      file = expectedToOptional(MlirFile::read(recipe.file()));
    auto text = file ? expectedToOptional(addUnparsedInput(recipe, store)) : std::nullopt;
    if (!text)
      return make_error<DiagnosedError>(std::move(errors));

    const size_t part = expectedToOptional(file->choosePart(recipe)).value_or(0);
    const Sketch sketch = Sketch::of(file->parts()[part].contents);
    const bool isOthers = !recipe.has_tool() && isForeign(sketch);
    opened.set_format(isOthers ? records::Opened::FOREIGN : records::Opened::MLIR);
    opened.set_run_line_tool(toolOfRunLine(file->runLine()));
    opened.set_lacks_converter(isOthers && needsConverter(sketch));
    opened.set_expected_stages(1);
    // A caller that wants the last step's stage must hear that there is none.
    opened.set_is_partial(true);
    for (std::string &argument : argumentsOf(recipe))
      opened.add_arguments(std::move(argument));
    onOpened(opened);
    const bool isEnough = !onStage(*text);
    for (Diagnostic &error : errors)
      error.set_stage(text->key());
    if (isOthers ? recipe.has_pipeline() && !isEnough
                 : !isEnough || recipe.has_tool() || !blamesAnotherVersion(errors.front()))
      return make_error<DiagnosedError>(std::move(errors));
    Diagnostic &reason = errors.front();
    reason.set_severity(isOthers ? Diagnostic::NOTE : Diagnostic::WARNING);
    if (isOthers)
      reason.set_message("this is another compiler's IR, so it is only read; its own opt tool "
                         "can run passes on it (--tool PROGRAM)");
    if (opened.lacks_converter())
      reason.set_message(reason.message() + "; " + Converter::whatToInstall.str());
    observer.onDiagnostic(reason);
    return Error::success();
  }

  void planSteps(const records::StoredStage &input) {
    Pipeline &pipeline = *opened.mutable_pipeline();
    const bool isText = input.stage().kind() == records::Stage::TEXT;
    if (!isText && !hasToolSteps(recipe.pipeline())) {
      pipeline = stepsOf(recipe, to_vector(input.work_left()));
      phases = phasesOfPasses(to_vector(input.work_left()));
      return;
    }
    pipeline = test && !recipe.has_pipeline() ? test->passes : recipe.pipeline();
    if (recipe.follows_level() || !recipe.has_pipeline()) {
      const int size = sizeOfToolPart(pipeline);
      pipeline.mutable_steps()->DeleteSubrange(size, pipeline.steps_size() - size);
      // A test ends where its RUN line does.
      awaitsTakeover = !test;
    }
    pipeline = withTakeovers(pipeline, isText);
  }

  Error openNamedPipeline() {
    auto &steps = *opened.mutable_pipeline()->mutable_steps();
    Expected<Pipeline> passes = tool->expand(steps[nextStep], writer.lastStage(), observer);
    if (!passes)
      return passes.takeError();
    if (passes->steps(0).pass() == steps[nextStep].pass())
      observer.onDiagnostic(makeDiagnostic(
          Diagnostic::NOTE, stepName(steps[nextStep]) + " runs as one step, since " +
                                tool->tool.name() +
                                " cannot run its passes apart; they are that step's rewrites"));
    steps.DeleteSubrange(nextStep, 1);
    openedUpTo = nextStep;
    for (const Step &pass : passes->steps())
      insertStep(*opened.mutable_pipeline(), openedUpTo++, pass);
    announce();
    return Error::success();
  }

  Error findBase(Step &edit) {
    records::FoundBase found;
    found.set_edit(edits);
    if (Error error =
            editBaseOf(writer.lastStage().stage().key(), reader).moveInto(*found.mutable_base()))
      return error;
    onBase(found);
    // The stage gets the key that the caller's recipe will lead to from now on.
    *edit.mutable_base() = found.base();
    return Error::success();
  }

  Error runStep(const Step &step) {
    const bool isTools =
        step.by_tool() || (tool && step.has_edited_text() &&
                           writer.lastStage().stage().kind() == records::Stage::TEXT);
    if (step.by_tool())
      if (Error error = tool->tool.parsePipeline(step.pass()).takeError())
        return error;
    StageWriter::Result made = isTools ? writer.addStep(step, *tool) : writer.addStep(step);
    if (!made)
      return made.takeError();
    records::Stage stage = made->stage();
    stage.set_step(nextStep);
    if (step.takes_over()) {
      phases = phasesOfPasses(to_vector(made->work_left()));
      *opened.mutable_signature() = made->opened().signature();
      opened.set_weight_bytes(made->opened().weight_bytes());
      announce();
    }
    if (isTools || step.takes_over())
      phase = isTools ? tool->tool.name() : "graph";
    else if (StringRef own = phases.lookup(stage.pass()); !own.empty())
      phase = own;
    stage.set_phase(phase);
    deliver(stage);
    return Error::success();
  }

  Error runSteps() {
    for (; nextStep < opened.pipeline().steps_size() && !hasStopped; ++nextStep) {
      if (nextStep >= openedUpTo && isNamedPipeline(opened.pipeline().steps(nextStep)))
        if (Error error = openNamedPipeline())
          return error;
      Step &step = *opened.mutable_pipeline()->mutable_steps(nextStep);
      if (onBase && step.has_edited_text() && !step.has_base())
        if (Error error = findBase(step))
          return error;
      edits += step.has_edited_text();
      if (!step.disabled())
        if (Error error = runStep(step))
          return error;
    }
    return Error::success();
  }

  /// Which of Stairwell's passes follow a tool's is known only from its result.
  Error goOnFromTool() {
    awaitsTakeover = false;
    const records::StoredStage *start = &writer.lastStage();
    Pipeline own;
    if (start->stage().kind() == records::Stage::TEXT) {
      StageWriter::Result taken = StageWriter(store, reader, observer, start).addStep(takeover());
      if (!taken && !tool)
        return taken.takeError();
      if (!taken) {
        observer.onDiagnostic(makeDiagnostic(
            Diagnostic::NOTE, "Stairwell's own passes do not go on from the tool's result: " +
                                  toDiagnostics(taken.takeError()).front().message()));
        announce();
        return Error::success();
      }
      start = &*taken;
      *own.add_steps() = takeover();
    }
    records::Recipe plain;
    plain.set_level(recipe.level());
    own.MergeFrom(pipelineOf(plain, to_vector(start->work_left())));
    Pipeline rest = recipe.pipeline();
    rest.mutable_steps()->DeleteSubrange(0, sizeOfToolPart(rest));
    opened.mutable_pipeline()->MergeFrom(carryEdits(rest, own));
    announce();
    return runSteps();
  }

  Error checkTest() {
    Expected<MlirFile> file = MlirFile::read(recipe.file());
    if (!file)
      return file.takeError();
    return test->check(file->parts()[std::min<size_t>(opened.part(), file->parts().size() - 1)],
                       *lastOfTool, reader);
  }
};

} // namespace

Error Session::compile(const records::Recipe &recipe,
                       function_ref<void(const records::Opened &)> onOpened,
                       function_ref<bool(const records::Stage &)> onStage,
                       function_ref<void(const records::FoundBase &)> onBase) {
  return Compile{recipe, store, reader, listener, onOpened, onStage, onBase}.run();
}

} // namespace stairwell
