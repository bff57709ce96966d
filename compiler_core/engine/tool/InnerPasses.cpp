#include "compiler_core/engine/tool/InnerPasses.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/TextStages.h"
#include "compiler_core/frontends/foreign/dumps/LogWriter.h"
#include "compiler_core/records/RewriteStages.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {

namespace {

Error writeLog(const records::StoredStage &stage, const std::string &path, Store &store,
               StageReader &reader, Observer &observer) {
  Expected<Tool> tool = Tool::open(stage.tool(), store, observer);
  if (!tool)
    return tool.takeError();
  ToolEngine engine(std::move(*tool), store, reader);
  Expected<std::string> input = engine.inputOf(*store.find(stage.origin()));
  if (!input)
    return input.takeError();
  Expected<LogWriter> log = LogWriter::create(path);
  if (!log)
    return log.takeError();
  observer.begin(stepName(stage.tool_step()), records::Activity::PASS);
  log->write("// -----// IR Dump After Input (input) //----- //\n" + *input + "\n");
  Error failure = engine.tool
                      .run({.input = *input,
                            .passes = stage.tool_step().pass(),
                            .flags = {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change",
                                      "--mlir-disable-threading"},
                            .onMessages = [&](StringRef text) { log->write(text); }})
                      .takeError();
  return joinErrors(std::move(failure), log->close());
}

} // namespace

Expected<records::Rewrites> innerPassesOf(const records::StoredStage &stage, Store &store,
                                          StageReader &reader, Observer &observer) {
  const std::string &key = stage.stage().key();
  records::Rewrites all;
  if (!stage.stage().changed() || store.read(key, all))
    return all;
  records::Recipe log;
  log.set_file(hiddenNameIn(store.path()).string() + ".log");
  if (Error error = writeLog(stage, log.file(), store, reader, observer))
    return error;
  StringMap<int32_t> numbers;
  auto numberOf = [&](StringRef name) {
    auto [entry, isNew] = numbers.try_emplace(name, all.names_size());
    if (isNew)
      all.add_names(name.str());
    return entry->second;
  };
  auto add = [&](StringRef pass, StringRef scope) {
    records::Rewrites::Rewrite &rewrite = *all.add_rewrites();
    rewrite.set_pattern(numberOf(pass));
    rewrite.set_root(numberOf(scope.empty() ? "builtin.module" : scope));
  };
  auto onStage = [&](const records::Stage &dump) {
    if (dump.index() > 0 && dump.changed()) {
      add(dump.pass(), dump.scope());
      all.add_dumps(dump.key());
    }
    return true;
  };
  if (Error error = addRecordedStages(log, store, onStage).takeError())
    return error;
  if (all.rewrites().empty())
    add(stage.stage().pass(), "");
  if (Error error = store.write(key, all))
    return error;
  return all;
}

Error addInnerStage(const records::StoredStage &whole, int rewrite, Store &store,
                    StageReader &reader, Observer &observer) {
  Expected<records::Rewrites> all = innerPassesOf(whole, store, reader, observer);
  if (!all)
    return all.takeError();
  if (rewrite < 1 || rewrite >= all->rewrites_size())
    return badInput("{0} has no rewrite {1}", whole.stage().pass(), rewrite);
  records::StoredStage made;
  *made.mutable_stage() = stageAtRewrite(whole.stage(), rewrite, all->rewrites_size());
  made.mutable_stage()->set_previous(whole.origin());
  made.set_origin(whole.origin());
  *made.mutable_dump() = store.find(all->dumps(rewrite - 1))->dump();
  return store.add(made);
}

} // namespace stairwell
