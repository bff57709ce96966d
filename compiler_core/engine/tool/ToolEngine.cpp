#include "compiler_core/engine/tool/ToolEngine.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/edits/TextMerge.h"
#include "compiler_core/engine/tool/ToolMessages.h"
#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/frontends/foreign/text/LongStrings.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/stages/text/TextDiff.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include "compiler_core/support/ir/NodeNames.h"
#include <map>

using namespace llvm;

namespace stairwell {

using Place = records::ToolTrace::Place;

struct ToolEngine::Output {
  Tool::Run run;
  std::vector<records::Diagnostic> diagnostics;
  /// Without locations and weights.
  std::string text;
  /// Its places are those that the tool printed.
  records::ToolTrace trace;
};

namespace {

Error deliver(std::vector<records::Diagnostic> diagnostics, bool isFailure, Observer &observer) {
  if (isFailure)
    return make_error<DiagnosedError>(std::move(diagnostics));
  for (const records::Diagnostic &diagnostic : diagnostics)
    observer.onDiagnostic(diagnostic);
  return Error::success();
}

records::ToolTrace traceOf(const Sketch &sketch, ArrayRef<int32_t> keptLines, StringRef inputName) {
  records::ToolTrace trace;
  LocationReader locations(sketch);
  std::map<SourcePlace, int32_t> positions;
  for (const Sketch::Op &op : sketch.ops) {
    const SmallVector<SourcePlace, 1> places = locations.placesOf(op);
    for (const SourcePlace &place : places)
      if (place.file == inputName && place.line > 0)
        trace.add_from(place.line - 1);
    trace.add_lines(keptLines[op.firstLine]);
    trace.add_ends(trace.from_size());
    trace.add_place_of(
        places.empty() ? -1 : positions.try_emplace(places[0], positions.size()).first->second);
    if (std::cmp_less(trace.places_size(), positions.size())) {
      Place &place = *trace.add_places();
      place.set_name(validUtf8(places[0].name));
      place.set_file(validUtf8(places[0].file));
      place.set_line(places[0].line);
      place.set_column(places[0].column);
    }
  }
  return trace;
}

/// The position of the last op that starts on or before a line; -1 if there is none.
int opAt(const records::ToolTrace &trace, int32_t line) {
  return upper_bound(trace.lines(), line) - trace.lines().begin() - 1;
}

/// What follows "Pass Manager with 3 passes:", to the end of its brackets.
StringRef dumpedPipelineIn(StringRef messages) {
  StringRef text = messages.split("Pass Manager with ").second.split('\n').second;
  int depth = 0;
  for (auto [index, next] : enumerate(text))
    if (depth += (next == '(') - (next == ')'); depth == 0 && next == ')')
      return text.take_front(index + 1);
  return {};
}

} // namespace

Expected<std::string> ToolEngine::inputOf(const records::StoredStage &stage) {
  if (stage.stage().kind() == records::Stage::TEXT)
    return reader.wholeText(stage.stage().key());
  auto loaded = reader.load(stage.stage().key());
  if (!loaded)
    return loaded.takeError();
  std::string text;
  raw_string_ostream stream(text);
  (*loaded)->module.get().print(stream, mlir::OpPrintingFlags().assumeVerified());
  return text;
}

Expected<ToolEngine::Output> ToolEngine::print(StringRef input, StringRef pass,
                                               records::StoredStage &made) {
  Output output;
  const Stopwatch watch;
  if (Error error = tool.run({.input = input, .passes = pass, .flags = {"--mlir-print-debuginfo"}})
                        .moveInto(output.run))
    return error;
  made.mutable_stage()->set_seconds(watch.seconds());
  output.diagnostics = diagnosticsOf(tool, output.run);
  if (!output.run.end.isSuccess())
    return output;
  Expected<std::string> located = LongStrings(store.path()).elide(output.run.output);
  if (!located)
    return located.takeError();
  const Sketch sketch = Sketch::of(*located);
  std::vector<int32_t> keptLines;
  output.text = StringRef(withoutLocations(*located, sketch, &keptLines)).rtrim().str() + "\n";
  output.trace = traceOf(sketch, keptLines, output.run.inputName);
  return output;
}

Error ToolEngine::keep(const Output &output, records::ToolTrace &trace,
                       records::StoredStage &made) {
  records::Stage &stage = *made.mutable_stage();
  stage.set_kind(records::Stage::TEXT);
  stage.set_ops(trace.lines_size());
  stage.set_can_run(true);
  stage.set_can_be_edited(true);
  *made.mutable_tool() = tool.settings;
  if (!stage.changed())
    return Error::success();
  return joinErrors(store.writeText(stage.key(), output.text), store.write(stage.key(), trace));
}

Error ToolEngine::open(const records::Recipe &recipe, records::StoredStage &made,
                       Observer &observer) {
  observer.begin("reading the file with " + tool.name());
  Expected<MlirFile> file = MlirFile::read(recipe.file());
  if (!file)
    return file.takeError();
  if (recipe.function() == wholeFile && file->parts().size() > 1)
    return badInput("a tool takes one part of a file at a time");
  Expected<size_t> part = file->choosePart(recipe);
  if (!part)
    return part.takeError();
  Expected<Output> output = print(file->parts()[*part].contentsInPlace(), "", made);
  if (!output)
    return output.takeError();
  for (records::Diagnostic &diagnostic : output->diagnostics)
    if (diagnostic.file().empty())
      diagnostic.set_file(recipe.file());
  if (Error error = deliver(output->diagnostics, !output->run.end.isSuccess(), observer))
    return error;
  for (Place &place : *output->trace.mutable_places())
    if (place.file() == output->run.inputName)
      place.set_file(recipe.file());
  file->describe(*part, *made.mutable_opened());
  return keep(*output, output->trace, made);
}

/// Gives each op the place in the source of the first op that it came from.
Error ToolEngine::inheritPlaces(const records::StoredStage &before, records::ToolTrace &trace) {
  records::ToolTrace earlier;
  if (!store.read(before.stage().content(), earlier)) {
    auto loaded = reader.load(before.stage().key());
    auto printed = reader.print(before.stage().key());
    if (!loaded || !printed)
      return joinErrors(loaded.takeError(), printed.takeError());
    for (auto [op, line] : zip((*loaded)->ids.ops(), (*printed)->record.first_lines())) {
      if (line < 0)
        continue;
      const SmallVector<StringRef> nodes = nodeNames(op->getLoc());
      earlier.add_lines(line);
      earlier.add_place_of(nodes.empty() ? -1 : earlier.places_size());
      if (!nodes.empty())
        earlier.add_places()->set_name(nodes.front().str());
    }
  }
  trace.mutable_places()->Swap(earlier.mutable_places());
  for (int op = 0, at = 0; op < trace.lines_size(); at = trace.ends(op++)) {
    const int parent = at < trace.ends(op) ? opAt(earlier, trace.from(at)) : -1;
    trace.set_place_of(op, parent < 0 ? -1 : earlier.place_of(parent));
  }
  return Error::success();
}

void ToolEngine::placeInStage(records::Diagnostic &diagnostic, const records::StoredStage &stage) {
  if (!diagnostic.file().empty() || diagnostic.line() == 0)
    return;
  const int32_t line = diagnostic.line() - 1;
  diagnostic.clear_line();
  diagnostic.clear_column();
  diagnostic.set_stage(stage.stage().key());
  auto printed = expectedToOptional(reader.print(stage.stage().key()));
  if (printed && line < (*printed)->record.line_ops_size() &&
      (*printed)->record.line_ops(line) >= 0)
    diagnostic.set_op((*printed)->record.line_ops(line));
  records::ToolTrace trace;
  if (const int op = store.read(stage.stage().content(), trace) ? opAt(trace, line) : -1;
      op >= 0 && trace.place_of(op) >= 0) {
    const Place &place = trace.places(trace.place_of(op));
    diagnostic.set_file(place.file());
    diagnostic.set_line(place.line());
    diagnostic.set_column(place.column());
  }
}

Error ToolEngine::runPass(const records::Step &step, const records::StoredStage &before,
                          records::StoredStage &made, Observer &observer) {
  observer.begin(stepName(step), records::Activity::PASS);
  Expected<std::string> input = inputOf(before);
  if (!input)
    return input.takeError();
  Expected<Output> output = print(*input, step.pass(), made);
  if (!output)
    return output.takeError();
  for (records::Diagnostic &diagnostic : output->diagnostics) {
    diagnostic.set_pass(stepName(step).str());
    placeInStage(diagnostic, before);
  }
  if (!output->run.end.isSuccess())
    addReproducer(output->diagnostics.front(), tool, output->run, *input);
  if (Error error = deliver(output->diagnostics, !output->run.end.isSuccess(), observer))
    return error;

  *made.mutable_tool_step() = step;
  const records::PassDescription *described = tool.find(stepName(step));
  made.mutable_stage()->set_summary(described ? described->summary() : "");
  if (before.stage().kind() == records::Stage::TEXT &&
      expectedToOptional(reader.plainText(before.stage().key())) == output->text) {
    made.mutable_stage()->set_changed(false);
    made.mutable_stage()->set_content(before.stage().content());
  } else if (Error error = inheritPlaces(before, output->trace)) {
    return error;
  }
  return keep(*output, output->trace, made);
}

Error ToolEngine::runEdit(const records::Step &step, const records::StoredStage &before,
                          records::StoredStage &made, Observer &observer) {
  observer.begin("reading the edit with " + tool.name());
  Expected<std::string> old = reader.plainText(before.stage().key());
  if (!old)
    return old.takeError();
  const bool isAsMade = !step.has_base() || step.base().text() == *old;
  Expected<std::string> text =
      isAsMade ? step.edited_text() : mergeTextEdit(step.base().text(), step.edited_text(), *old);
  if (!text)
    return text.takeError();
  Expected<Output> output = print(LongStrings(store.path()).restore(*text), "", made);
  if (!output)
    return output.takeError();
  if (!output->run.end.isSuccess() && !isAsMade)
    return editConflict(0, output->diagnostics.front().message());
  for (records::Diagnostic &diagnostic : output->diagnostics)
    diagnostic.set_pass("edit");
  if (Error error = deliver(output->diagnostics, !output->run.end.isSuccess(), observer))
    return error;

  // Each op takes the place of the one that the diff pairs it with.
  const records::Diff diff =
      diffTexts(ScannedText(*old, Syntax::Mlir), ScannedText(output->text, Syntax::Mlir));
  DenseMap<int32_t, int32_t> oldLines;
  for (auto [left, right] : zip(diff.left_lines(), diff.right_lines()))
    if (left >= 0 && right >= 0)
      oldLines[right] = left;
  records::ToolTrace &trace = output->trace;
  trace.clear_from();
  for (auto [op, line] : enumerate(trace.lines())) {
    if (oldLines.contains(line))
      trace.add_from(oldLines[line]);
    trace.set_ends(op, trace.from_size());
  }
  if (Error error = inheritPlaces(before, trace))
    return error;
  return keep(*output, trace, made);
}

Error ToolEngine::run(const records::Step &step, const records::StoredStage &before,
                      records::StoredStage &made, Observer &observer) {
  return step.has_pass() ? runPass(step, before, made, observer)
                         : runEdit(step, before, made, observer);
}

Error ToolEngine::check(StringRef text) {
  Expected<Tool::Run> run = tool.run({.input = LongStrings(store.path()).restore(text)});
  if (!run || run->end.isSuccess())
    return run.takeError();
  return make_error<DiagnosedError>(diagnosticsOf(tool, *run));
}

// What a tool prints of a pipeline may lack settings that only its code gives the passes.
Expected<records::Pipeline> ToolEngine::expand(const records::Step &step,
                                               const records::StoredStage &before,
                                               Observer &observer) {
  const std::string key = Store::keyOf(before.stage().key(), step);
  records::Pipeline passes;
  if (store.read(key, passes))
    return passes;
  observer.begin(stepName(step), records::Activity::PASS);
  Expected<Tool::Run> listed =
      tool.run({.input = "", .passes = step.pass(), .flags = {"--dump-pass-pipeline"}});
  Expected<std::string> input = inputOf(before);
  if (!listed || !input)
    return joinErrors(listed.takeError(), input.takeError());
  passes = toolSteps(dumpedPipelineIn(listed->messages));
  for (records::Step &pass : *passes.mutable_steps())
    pass.set_disabled(!tool.find(stepName(pass)));
  auto resultOf = [&](StringRef text) {
    std::optional<Tool::Run> run = expectedToOptional(tool.run({.input = *input, .passes = text}));
    return run && run->end.isSuccess() ? std::optional(run->output) : std::nullopt;
  };
  // One that fails is opened to find the pass, unless it may be one that cannot be run.
  const std::string known = toolPipelineText(passes);
  const bool isComplete = none_of(passes.steps(), std::mem_fn(&records::Step::disabled));
  const std::optional<std::string> whole = known.empty() ? std::nullopt : resultOf(step.pass());
  if (known.empty() || (whole ? whole != resultOf(known) : !isComplete)) {
    passes.clear_steps();
    *passes.add_steps() = step;
  }
  if (Error error = store.write(key, passes))
    return error;
  return passes;
}

} // namespace stairwell
