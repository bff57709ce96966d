#include "compiler_core/pipeline/StageWriter.h"

#include "compiler_core/analysis/text/ScannedText.h"
#include "compiler_core/analysis/text/StagePrinter.h"
#include "compiler_core/execution/LlvmProgram.h"
#include "compiler_core/pipeline/Edits.h"
#include "compiler_core/pipeline/Source.h"
#include "compiler_core/pipeline/StageReader.h"
#include "compiler_core/pipeline/Steps.h"
#include "compiler_core/pipeline/Stopwatch.h"

#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Keeps a stage's warnings, so that they are heard again whenever the stage is reused.
class WarningRecorder : public Observer {
public:
  WarningRecorder(Observer &next, records::StoredStage &stage) : next(next), stage(stage) {}
  void onActivity(const Twine &activity) override { next.onActivity(activity); }
  void onDiagnostic(const records::Diagnostic &warning) override {
    *stage.add_warnings() = warning;
  }

private:
  Observer &next;
  records::StoredStage &stage;
};

struct ListingStage {
  StringLiteral name;
  StringLiteral summary;
  records::Stage::Kind kind;
};

constexpr ListingStage listingStages[StageWriter::listingCount] = {
    {"llvm-ir", "The module translated to LLVM IR", records::Stage::LLVM_IR},
    {"optimized-llvm-ir", "LLVM IR after LLVM's own passes", records::Stage::LLVM_IR},
    {"assembly", "The machine code, as assembly", records::Stage::ASSEMBLY}};

int64_t countInstructions(StringRef listing) {
  return llvm::count_if(splitLines(listing), [](StringRef line) {
    StringRef start = line.ltrim();
    return start.size() < line.size() && !start.empty() &&
           (llvm::isAlpha(start.front()) || start.front() == '%');
  });
}

records::Origins originsOf(const Listing &listing) {
  records::Origins origins;
  for (uint32_t op : listing.origins) {
    if (op != 0)
      origins.add_parents(op);
    origins.add_ends(origins.parents_size());
    origins.add_altered(true);
  }
  return origins;
}

} // namespace

std::string inputKeyOf(const records::Recipe &recipe) {
  records::Recipe cause = recipe;
  cause.clear_level();
  cause.clear_pipeline();
  cause.clear_follows_level();
  cause.clear_set_aside();
  llvm::sys::fs::file_status file;
  // A file that is missing gets its message when it is read.
  (void)llvm::sys::fs::status(recipe.file(), file);
  return Store::keyOf(llvm::formatv("{0} {1}", file.getSize(),
                                    file.getLastModificationTime().time_since_epoch().count())
                          .str(),
                      cause);
}

records::StoredStage StageWriter::next(StringRef key, StringRef pass, StringRef summary) const {
  records::StoredStage stored;
  records::Stage &stage = *stored.mutable_stage();
  stage.set_key(key.str());
  stage.set_content(key.str());
  stage.set_pass(pass.str());
  stage.set_summary(summary.str());
  stage.set_changed(true);
  if (last) {
    stage.set_previous(last->stage().key());
    stage.set_index(last->stage().index() + 1);
    stored.set_origin(last->stage().key());
  }
  return stored;
}

const records::StoredStage *StageWriter::skipTo(StringRef key) {
  const records::StoredStage *stored = store.find(key);
  if (!stored)
    return nullptr;
  tags.reset();
  module.reset();
  for (const records::Diagnostic &warning : stored->warnings())
    observer.onDiagnostic(warning);
  return last = stored;
}

StageWriter::Result StageWriter::finish(const records::StoredStage &stored) {
  if (llvm::Error error = store.add(stored))
    return error;
  for (const records::Diagnostic &warning : stored.warnings())
    observer.onDiagnostic(warning);
  last = store.find(stored.stage().key());
  return *last;
}

llvm::Error StageWriter::loadModule() {
  if (module)
    return llvm::Error::success();
  sweeper = {};
  return store.readModule(last->stage().key()).moveInto(module);
}

llvm::Error StageWriter::keepModule(records::StoredStage &stored, const records::Origins &origins) {
  observer.onActivity("keeping the stage " + stored.stage().pass());
  int64_t ops = 0;
  module->get()->walk([&](Operation *) { ++ops; });
  stored.mutable_stage()->set_ops(ops);
  for (std::string &dialect : dialectsIn(module->get()))
    stored.add_dialects(std::move(dialect));
  sweeper.sweep(module->get());
  if (llvm::Error error = store.write(stored.stage().key(), origins))
    return error;
  return store.writeModule(stored, module->get());
}

StageWriter::Result StageWriter::addInput(const records::Recipe &recipe) {
  std::string key = inputKeyOf(recipe);
  if (const records::StoredStage *known = skipTo(key))
    return *known;
  records::StoredStage stored = next(key, "input", "The file as it was read");
  WarningRecorder recorder(observer, stored);
  Stopwatch watch;
  llvm::Expected<Source> source = openSource(recipe, recorder);
  if (!source)
    return source.takeError();
  stored.mutable_stage()->set_seconds(watch.seconds());
  inferOutputShapes(*source);
  *stored.mutable_opened() = std::move(source->opened);
  stored.mutable_weights()->Add(source->weightsInFiles.begin(), source->weightsInFiles.end());
  module = std::move(source->module);
  if (llvm::Error error = keepModule(stored, records::Origins()))
    return error;
  return finish(stored);
}

llvm::Error StageWriter::runStep(const records::Step &step, records::StoredStage &stored) {
  if (llvm::Error error = loadModule())
    return error;
  if (!tags)
    tags.emplace(module->get());
  WarningRecorder recorder(observer, stored);
  Stopwatch watch;
  if (llvm::Error error = step.has_pass()
                              ? runPass(module->get(), step, recorder, last->stage().key())
                              : applyEditAgain(module->get(), step))
    return error;
  records::Stage &stage = *stored.mutable_stage();
  stage.set_seconds(watch.seconds());
  if (tags->moduleChanged())
    return keepModule(stored, std::exchange(tags, std::nullopt)->collect());
  stage.set_changed(false);
  stage.set_content(last->stage().content());
  stage.set_ops(last->stage().ops());
  *stored.mutable_dialects() = last->dialects();
  return llvm::Error::success();
}

llvm::Error StageWriter::applyEdit(const records::Step &step, records::StoredStage &stored) {
  observer.onActivity("reading the edit");
  auto before = reader.print(last->stage().key());
  if (!before)
    return before.takeError();
  if (step.has_base() && step.base().text() != (*before)->record.text())
    return runStep(step, stored);
  llvm::Expected<Edit> edit = readEdit(step.edited_text(), last->stage().key(), store, reader);
  if (!edit)
    return edit.takeError();
  tags.reset();
  sweeper = {};
  module = std::move(edit->module);
  return keepModule(stored, edit->origins);
}

StageWriter::Result StageWriter::addStep(const records::Step &step) {
  std::string key = Store::keyOf(last->stage().key(), step);
  if (const records::StoredStage *known = skipTo(key))
    return *known;
  records::StoredStage stored = next(key, stepName(step), stepSummary(step));
  if (llvm::Error error = step.has_pass() ? runStep(step, stored) : applyEdit(step, stored))
    return error;
  return finish(stored);
}

llvm::Error StageWriter::addListings(function_ref<bool(const records::Stage &)> onStage) {
  std::string base = last->stage().key();
  auto keyOf = [&](const ListingStage &stage) { return base + "-" + stage.name.str(); };
  if (store.find(keyOf(listingStages[listingCount - 1]))) {
    for (const ListingStage &stage : listingStages)
      if (!onStage(store.find(keyOf(stage))->stage()))
        break;
    return llvm::Error::success();
  }

  if (llvm::Error error = loadModule())
    return error;
  std::optional<LlvmProgram> program;
  auto list = [&](const ListingStage &stage) -> llvm::Expected<Listing> {
    if (stage.kind == records::Stage::ASSEMBLY)
      return program->assembly();
    if (program)
      program->optimize();
    else if (auto made = LlvmProgram::translate(module->get(), LlvmProgram::Origins::Tracked))
      program.emplace(std::move(*made));
    else
      return made.takeError();
    return program->ir();
  };
  for (const ListingStage &stage : listingStages) {
    observer.onActivity("making the stage " + stage.name);
    records::StoredStage stored = next(keyOf(stage), stage.name, stage.summary);
    Stopwatch watch;
    llvm::Expected<Listing> listing = list(stage);
    if (!listing)
      return listing.takeError();
    stored.set_origin(base);
    stored.mutable_stage()->set_kind(stage.kind);
    stored.mutable_stage()->set_seconds(watch.seconds());
    stored.mutable_stage()->set_ops(countInstructions(listing->text));
    if (llvm::Error error = store.write(keyOf(stage), originsOf(*listing)))
      return error;
    if (llvm::Error error = store.write(keyOf(stage), indexLines(std::move(listing->text))))
      return error;
    Result added = finish(stored);
    if (!added)
      return added.takeError();
    if (!onStage(added->stage()))
      break;
  }
  return llvm::Error::success();
}

} // namespace stairwell
