#include "compiler_core/engine/TextStages.h"

#include "compiler_core/engine/StageWriter.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/foreign/dumps/Phases.h"
#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/frontends/foreign/text/LongStrings.h"
#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/support/Colours.h"
#include "compiler_core/support/errors/Files.h"
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

namespace {

std::string summaryOf(const records::StoredStage &dump) {
  records::Step step;
  step.set_pass(dump.stage().pass());
  const std::string &scope = dump.stage().scope();
  SmallVector<std::string> parts = {
      dump.dump().has_failed() ? "Failed" : "", scope.empty() ? "" : "On " + scope,
      dump.stage().kind() == records::Stage::TEXT ? stepSummary(step).str() : ""};
  erase(parts, "");
  return join(parts, ": ");
}

/// Each op that computes is a node: with JAX's name and source line if the text has those, and
/// otherwise with a name like `add_3` and its own line.
records::ToolTrace nodesOf(const Sketch &sketch, StringRef file) {
  records::ToolTrace trace;
  LocationReader locations(sketch);
  for (const Sketch::Op &op : sketch.ops) {
    const StringRef kind = op.name.split('.').second;
    const bool isNode = isStablehlo(op.name) && kind != "constant" && kind != "return";
    SourcePlace given;
    if (auto places = locations.placesOf(op); !places.empty())
      given = places.front();
    const std::string numbered = (kind + "_" + Twine(trace.places_size())).str();
    trace.add_lines(op.firstLine);
    trace.add_ends(0);
    trace.add_place_of(trace.places_size());
    records::ToolTrace::Place &place = *trace.add_places();
    if (isNode)
      place.set_name(given.name.empty() ? numbered : given.name.str());
    place.set_file(given.line > 0 ? given.file.str() : file.str());
    place.set_line(given.line > 0 ? given.line : op.firstLine + 1);
    place.set_column(given.line > 0 ? given.column : 1);
  }
  return trace;
}

} // namespace

Expected<RecordedStages> addRecordedStages(const records::Recipe &recipe, Store &store,
                                           function_ref<bool(const records::Stage &)> onStage) {
  const std::string prefix = inputKeyOf(recipe);
  std::vector<std::string> passes;
  records::Stage last;
  std::optional<std::string> failure;
  auto add = [&](MutableArrayRef<records::StoredStage> series) {
    // A log that is still being written comes in other pieces each time.
    const std::string name = formatv("{0}-{1}-{2}", prefix, passes.size(), series.size());
    for (records::StoredStage &stored : series) {
      records::Stage &stage = *stored.mutable_stage();
      stage.set_key(name + "-" + std::to_string(passes.size()));
      stage.set_index(passes.size());
      stage.set_summary(summaryOf(stored));
      if (stage.pass().empty())
        stage.set_pass("input");
      stage.set_previous(last.key());
      stored.mutable_dump()->set_earlier(last.key());
      stage.set_changed(stage.changed() || passes.empty());
      stage.set_content(stage.changed() ? stage.key() : last.content());
      stage.set_can_run(stored.dump().form() == records::Dump::MLIR);
      if (passes.empty())
        *stored.mutable_recipe() = recipe;
      passes.push_back(stage.pass());
      last = stage;
    }
    if (Error error = store.addSeries(name, series))
      failure = toString(std::move(error));
    return !failure &&
           all_of(series, [&](const records::StoredStage &each) { return onStage(each.stage()); });
  };
  Expected<DumpsListed> listed = frontEndFor(recipe.file()).listDumps(recipe.file(), add);
  if (!listed)
    return listed.takeError();
  if (failure)
    return createStringError(*failure);
  RecordedStages result{.unfinishedPass = listed->unfinishedPass};
  result.opened.set_format(records::Opened::DUMPS);
  result.opened.set_expected_stages(passes.size());
  // The names of LLVM's passes do not say what they work towards.
  if (last.kind() != records::Stage::LLVM_IR)
    for (records::Opened::Phase &phase : findPhases(passes))
      *result.opened.add_phases() = std::move(phase);
  return result;
}

Expected<records::Stage> addUnparsedInput(const records::Recipe &recipe, Store &store) {
  records::StoredStage stored;
  records::Stage &stage = *stored.mutable_stage();
  stage.set_key(inputKeyOf(recipe) + "-text");
  if (const records::StoredStage *known = store.find(stage.key()))
    return known->stage();
  auto file = readFile(recipe.file());
  if (!file)
    return file.takeError();
  Expected<StringRef> text = asText((*file)->getBuffer());
  if (!text)
    return text.takeError();
  stage.set_content(stage.key());
  stage.set_kind(records::Stage::TEXT);
  stage.set_pass("input");
  stage.set_summary("The file as it is written");
  stage.set_changed(true);
  *stored.mutable_recipe() = recipe;
  const std::string plain = withoutColours(*text);
  stage.set_ops(Sketch::of(plain).ops.size());
  if (Error error = store.writeText(stage.key(), plain))
    return error;
  if (Error error = store.add(stored))
    return error;
  return stage;
}

bool isConvertedText(const records::Recipe &recipe) {
  auto bytes = frontEndFor(recipe.file()).name == "mlir"
                   ? expectedToOptional(readFile(recipe.file()))
                   : std::nullopt;
  if (!bytes || !(*bytes)->getBuffer().contains("hlo."))
    return false;
  auto file = expectedToOptional(MlirFile::read(recipe.file()));
  auto part =
      file && !file->isBytecode() ? expectedToOptional(file->choosePart(recipe)) : std::nullopt;
  return part && needsConverter(Sketch::of(file->parts()[*part].contents)) &&
         !Converter::installed().empty();
}

Error openConvertedText(const records::Recipe &recipe, records::StoredStage &made, Store &store) {
  Expected<MlirFile> file = MlirFile::read(recipe.file());
  Expected<size_t> part = file ? file->choosePart(recipe) : file.takeError();
  Expected<std::string> text =
      part ? LongStrings(store.path()).elide(file->parts()[*part].contentsInPlace())
           : part.takeError();
  if (!text)
    return text.takeError();
  file->describe(*part, *made.mutable_opened());
  const Sketch sketch = Sketch::of(*text);
  records::Stage &stage = *made.mutable_stage();
  stage.set_kind(records::Stage::TEXT);
  stage.set_ops(sketch.ops.size());
  stage.set_can_run(true);
  return joinErrors(store.writeText(stage.key(), *text),
                    store.write(stage.key(), nodesOf(sketch, recipe.file())));
}

} // namespace stairwell
