#include "compiler_core/engine/TextStages.h"

#include "compiler_core/engine/StageWriter.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {
namespace {

records::StoredStage textStage(const std::string &key) {
  records::StoredStage stored;
  records::Stage &stage = *stored.mutable_stage();
  stage.set_key(key);
  stage.set_content(key);
  stage.set_kind(records::Stage::TEXT);
  stage.set_pass("input");
  stage.set_changed(true);
  return stored;
}

std::string summaryOf(const RecordedStage &dump) {
  records::Step step;
  step.set_pass(dump.pass);
  SmallVector<std::string> parts = {dump.failed ? "Failed" : "",
                                    dump.scope.empty() ? "" : "On " + dump.scope,
                                    stepSummary(step).str()};
  erase(parts, "");
  return join(parts, ": ");
}

} // namespace

Expected<std::vector<records::Stage>> addRecordedStages(const records::Recipe &recipe, Store &store,
                                                        StageReader &reader) {
  auto log = reader.openRecording(recipe.file());
  if (!log)
    return log.takeError();
  std::string prefix = inputKeyOf(recipe);
  std::vector<records::Stage> stages;
  std::vector<records::StoredStage> series;
  for (auto [index, dump] : enumerate(log->stages())) {
    records::StoredStage stored = textStage(prefix + "-" + std::to_string(index));
    stored.set_recording(recipe.file());
    records::Stage &stage = *stored.mutable_stage();
    stage.set_index(index);
    stage.set_summary(summaryOf(dump));
    stage.set_scope(dump.scope);
    stage.set_options(dump.options);
    stage.set_phase(dump.phase);
    if (!dump.pass.empty())
      stage.set_pass(dump.pass);
    if (!stages.empty()) {
      stage.set_previous(stages.back().key());
      stage.set_changed(dump.changed);
      if (!dump.changed)
        stage.set_content(stages.back().content());
    }
    stages.push_back(stage);
    series.push_back(std::move(stored));
  }
  if (Error error = store.addSeries(prefix, series))
    return error;
  return stages;
}

Expected<records::Stage> addUnparsedInput(const records::Recipe &recipe, Store &store) {
  auto file = readFile(recipe.file());
  if (!file)
    return file.takeError();
  Expected<StringRef> text = asText((*file)->getBuffer());
  if (!text)
    return text.takeError();
  records::StoredStage stored = textStage(inputKeyOf(recipe) + "-text");
  if (Error error = store.write(stored.stage().key(), indexLines(text->str())))
    return error;
  if (Error error = store.add(stored))
    return error;
  return stored.stage();
}

} // namespace stairwell
