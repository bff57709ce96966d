#include "compiler_core/engine/OwnEngine.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/Opening.h"
#include "compiler_core/engine/PassCatalog.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Diagnostics.h"

using namespace mlir;

namespace stairwell {

records::PassCatalog OwnEngine::listPasses() { return makePassCatalog(); }

void OwnEngine::hold(OwnedModule other) {
  tags.reset();
  sweeper = {};
  module = std::move(other);
}

llvm::Expected<ModuleOp> OwnEngine::moduleOf(const records::StoredStage &stage) {
  if (heldKey != stage.stage().key()) {
    heldKey.clear();
    tags.reset();
    module.reset();
    llvm::Expected<OwnedModule> stored = reader.read(stage.stage().key());
    if (!stored)
      return stored.takeError();
    hold(std::move(*stored));
    heldKey = stage.stage().key();
  }
  return module->get();
}

llvm::Error OwnEngine::keepModule(records::StoredStage &made, const records::Origins &origins,
                                  Observer &observer) {
  records::Stage &stage = *made.mutable_stage();
  observer.begin("keeping the stage " + stage.pass());
  int64_t ops = 0;
  module->get()->walk([&](Operation *) { ++ops; });
  stage.set_ops(ops);
  stage.set_can_run(true);
  stage.set_can_be_edited(true);
  for (std::string &work : workLeftIn(module->get()))
    made.add_work_left(std::move(work));
  sweeper.sweep(module->get());
  heldKey = stage.key();
  if (llvm::Error error = store.write(stage.key(), origins))
    return error;
  return store.writeModule(made, module->get());
}

llvm::Error OwnEngine::open(const records::Recipe &recipe, records::StoredStage &made,
                            Observer &observer) {
  Stopwatch watch;
  llvm::Expected<Source> source = openSource(recipe, observer);
  if (!source)
    return source.takeError();
  made.mutable_stage()->set_seconds(watch.seconds());
  inferOutputShapes(*source);
  *made.mutable_opened() = std::move(source->opened);
  made.mutable_weights()->Add(source->weightsInFiles.begin(), source->weightsInFiles.end());
  hold(std::move(source->module));
  return keepModule(made, records::Origins(), observer);
}

llvm::Error OwnEngine::takeOverFrom(const records::StoredStage &before, records::StoredStage &made,
                                    Observer &observer) {
  observer.begin("reading the text");
  Stopwatch watch;
  llvm::Expected<TextModule> parsed = reader.parse(before);
  if (!parsed) {
    records::Diagnostic reason = toDiagnostics(parsed.takeError()).front();
    if (before.has_tool() || !before.has_recipe())
      return badInput("{0}", reason.message());
    reason.set_file(before.recipe().file());
    return llvm::make_error<DiagnosedError>(std::vector{reason});
  }
  Source source{.module = std::move(parsed->module)};
  OriginTags ownTags(source.module.get());
  if (llvm::Error error = takeOver(store.recipeOf(before), source, observer))
    return error;
  records::Origins origins = ownTags.collect();
  // Views have a sketch of text in unknown dialects, which lacks the ops that the syntax implies.
  auto shown = reader.load(before.stage().key());
  if (!shown)
    return shown.takeError();
  if ((*shown)->lines != parsed->lines) {
    DenseMap<int32_t, int32_t> opOnLine;
    for (auto [id, lines] : llvm::enumerate((*shown)->lines))
      opOnLine.try_emplace(lines.first, id);
    for (int32_t &parent : *origins.mutable_parents()) {
      while (parent > 0 &&
             (parsed->lines[parent].first < 0 || !opOnLine.contains(parsed->lines[parent].first)))
        --parent;
      parent = parent > 0 ? opOnLine[parsed->lines[parent].first] : 0;
    }
  }
  made.mutable_stage()->set_seconds(watch.seconds());
  inferOutputShapes(source);
  *made.mutable_opened() = std::move(source.opened);
  hold(std::move(source.module));
  return keepModule(made, origins, observer);
}

llvm::Error OwnEngine::changeModule(const records::Step &step, const records::StoredStage &before,
                                    records::StoredStage &made, Observer &observer) {
  if (llvm::Error error = moduleOf(before).takeError())
    return error;
  heldKey.clear();
  if (!tags)
    tags.emplace(module->get());
  Stopwatch watch;
  if (llvm::Error error = step.has_pass()
                              ? runPass(module->get(), step, observer, before.stage().key())
                              : applyEditAgain(module->get(), step))
    return error;
  records::Stage &stage = *made.mutable_stage();
  stage.set_seconds(watch.seconds());
  if (step.has_pass())
    *made.mutable_step() = step;
  if (tags->moduleChanged())
    return keepModule(made, std::exchange(tags, std::nullopt)->collect(), observer);

  heldKey = stage.key();
  stage.set_changed(false);
  stage.set_content(before.stage().content());
  stage.set_ops(before.stage().ops());
  stage.set_can_run(true);
  stage.set_can_be_edited(true);
  *made.mutable_work_left() = before.work_left();
  return llvm::Error::success();
}

llvm::Error OwnEngine::run(const records::Step &step, const records::StoredStage &before,
                           records::StoredStage &made, Observer &observer) {
  if (step.takes_over())
    return takeOverFrom(before, made, observer);
  if (step.has_pass())
    return changeModule(step, before, made, observer);
  observer.begin("reading the edit");
  auto printed = reader.print(before.stage().key());
  if (!printed)
    return printed.takeError();
  if (step.has_base() && step.base().text() != (*printed)->record.text())
    return changeModule(step, before, made, observer);
  llvm::Expected<Edit> edit = readEdit(step.edited_text(), before.stage().key(), store, reader);
  if (!edit)
    return edit.takeError();
  hold(std::move(edit->module));
  return keepModule(made, edit->origins, observer);
}

} // namespace stairwell
