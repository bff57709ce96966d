#include "compiler_core/engine/StageWriter.h"

#include "compiler_core/engine/Steps.h"

#include "compiler_core/engine/TextStages.h"
#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/records/InputFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Keeps a stage's warnings, so that they are heard again whenever the stage is reused.
class WarningRecorder : public Observer {
public:
  WarningRecorder(Observer &next, records::StoredStage &stage) : next(next), stage(stage) {}
  void onActivity(const records::Activity &activity) override { next.onActivity(activity); }
  void onDiagnostic(const records::Diagnostic &warning) override {
    *stage.add_warnings() = warning;
  }

private:
  Observer &next;
  records::StoredStage &stage;
};

} // namespace

std::string inputKeyOf(const records::Recipe &recipe) {
  records::Recipe cause = recipe;
  cause.clear_level();
  cause.clear_pipeline();
  cause.clear_follows_level();
  cause.clear_set_aside();
  cause.clear_tool();
  std::vector<std::string> files = filesOf(constantsOf(recipe));
  files.push_back(recipe.file());
  std::string stamps;
  for (const std::string &path : files) {
    llvm::sys::fs::file_status file;
    // A file that is missing gets its message when it is read.
    (void)llvm::sys::fs::status(path, file);
    stamps += llvm::formatv("{0} {1} ", file.getSize(),
                            file.getLastModificationTime().time_since_epoch().count());
  }
  return Store::keyOf(stamps, cause);
}

StageWriter::Result
StageWriter::add(StringRef key, StringRef pass, StringRef summary,
                 function_ref<llvm::Error(records::StoredStage &, Observer &)> fill) {
  if (!store.find(key)) {
    records::StoredStage made;
    records::Stage &stage = *made.mutable_stage();
    stage.set_key(key.str());
    stage.set_content(key.str());
    stage.set_pass(pass.str());
    stage.set_summary(summary.str());
    stage.set_changed(true);
    if (last) {
      stage.set_previous(last->stage().key());
      stage.set_index(last->stage().index() + 1);
      made.set_origin(last->stage().key());
    }
    WarningRecorder recorder(observer, made);
    if (llvm::Error error = fill(made, recorder))
      return error;
    if (llvm::Error error = store.add(made))
      return error;
  }
  last = store.find(key);
  for (const records::Diagnostic &warning : last->warnings())
    observer.onDiagnostic(warning);
  return *last;
}

StageWriter::Result StageWriter::addInput(const records::Recipe &recipe, ToolEngine *tool) {
  std::string key = inputKeyOf(recipe);
  if (tool) {
    records::Tool cause = tool->tool.settings;
    cause.clear_seconds();
    key = Store::keyOf(key + tool->tool.facts.stamp(), cause);
  }
  const bool isTools = tool && frontEndFor(recipe.file()).name == "mlir";
  return add(key, "input", "The file as it was read",
             [&](records::StoredStage &made, Observer &recorder) {
               *made.mutable_recipe() = recipe;
               made.mutable_recipe()->clear_pipeline();
               return isTools                   ? tool->open(recipe, made, recorder)
                      : isConvertedText(recipe) ? openConvertedText(recipe, made, store)
                                                : own.open(recipe, made, recorder);
             });
}

StageWriter::Result StageWriter::addStep(const records::Step &step, Engine &engine) {
  return add(Store::keyOf(last->stage().key(), step), stepName(step), stepSummary(step),
             [&](records::StoredStage &made, Observer &recorder) {
               return engine.run(step, *last, made, recorder);
             });
}

} // namespace stairwell
