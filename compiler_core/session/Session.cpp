#include "compiler_core/session/Session.h"

#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/Opening.h"
#include "compiler_core/engine/TextStages.h"
#include "compiler_core/engine/edits/Attributes.h"
#include "compiler_core/engine/tool/ToolEngine.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/queries/TextSearch.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/session/Exports.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/Report.h"
#include "compiler_core/session/page/ReportPage.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Diagnostics.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Otherwise its passes can run in memory.
bool needsStages(const records::Recipe &recipe) {
  return hasEdits(recipe.pipeline()) || recipe.has_tool() || hasToolSteps(recipe.pipeline()) ||
         frontEndFor(recipe.file()).name == "dumps" || isConvertedText(recipe);
}

llvm::Expected<records::RunResult> compileAndRun(llvm::Expected<OwnedModule> module,
                                                 const Stopwatch &watch,
                                                 const records::RunRequest &request,
                                                 Observer &observer) {
  if (!module)
    return module.takeError();
  llvm::Expected<Program> program = Program::compile(std::move(*module), observer);
  if (!program)
    return program.takeError();
  double seconds = watch.seconds();
  llvm::Expected<records::RunResult> result = program->run(request, observer);
  if (result)
    result->set_compile_seconds(seconds);
  return result;
}

} // namespace

std::vector<records::Stage> Session::finishedStages(StringRef input,
                                                    const records::Pipeline &pipeline) {
  std::vector<records::Stage> stages;
  for (auto [position, step] : llvm::enumerate(pipeline.steps())) {
    if (step.disabled())
      continue;
    const records::StoredStage *stored =
        store.find(Store::keyOf(stages.empty() ? input : stages.back().key(), step));
    if (!stored)
      break;
    stages.emplace_back(stored->stage()).set_step(position);
  }
  return stages;
}

llvm::Expected<records::Stage> Session::stage(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  return stored->stage();
}

llvm::Expected<std::vector<records::Stage>> Session::stagesTo(StringRef key) {
  auto chain = store.chainTo(key);
  if (!chain)
    return chain.takeError();
  std::vector<records::Stage> stages;
  for (const records::StoredStage *stored : *chain)
    stages.push_back(stored->stage());
  return stages;
}

llvm::Expected<std::string> Session::moduleKeyOf(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  bool isListing = llvm::is_contained({records::Stage::LLVM_IR, records::Stage::ASSEMBLY},
                                      stored->stage().kind());
  if (isListing && stored->has_dump())
    return badInput("this stage is LLVM's, and no MLIR module");
  return isListing ? stored->origin() : key.str();
}

llvm::Expected<std::shared_ptr<const LoadedStage>> Session::load(StringRef key) {
  llvm::Expected<std::string> moduleKey = moduleKeyOf(key);
  return moduleKey ? reader.load(*moduleKey) : moduleKey.takeError();
}

llvm::Expected<OwnedModule> Session::copy(StringRef key) {
  llvm::Expected<std::string> moduleKey = moduleKeyOf(key);
  llvm::Expected<OwnedModule> module = moduleKey ? reader.read(*moduleKey) : moduleKey.takeError();
  const records::StoredStage *stage = store.find(key);
  if (!stage || stage->stage().kind() != records::Stage::TEXT)
    return module;
  if (!module)
    return badInput("stage {0} is not in Stairwell's dialects alone: {1}", stage->stage().index(),
                    toDiagnostics(module.takeError()).front().message());
  Source source{.module = std::move(*module)};
  if (llvm::Error error = takeOver(store.recipeOf(*stage), source, listener))
    return error;
  return std::move(source.module);
}

llvm::Expected<std::vector<bool>> Session::alteredOps(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->stage().kind() != records::Stage::MLIR &&
      stored->stage().kind() != records::Stage::TEXT)
    return std::vector<bool>();
  const records::Origins &origins = lineage.originsOf(*stored);
  return std::vector<bool>(origins.altered().begin(), origins.altered().end());
}

llvm::Expected<records::StageText> Session::text(StringRef key) {
  auto printed = reader.print(key);
  if (!printed)
    return printed.takeError();
  records::StageText text = (*printed)->record;
  text.set_stage(key.str());
  return text;
}

llvm::Expected<records::Symbol> Session::symbol(const records::SymbolRequest &request) {
  auto printed = reader.print(request.stage());
  if (!printed)
    return printed.takeError();
  records::Symbol symbol = findSymbol((*printed)->scanned(), request.line(), request.column());
  const records::Stage::Kind kind = store.find(request.stage())->stage().kind();
  if (symbol.name().starts_with('%') && kind == records::Stage::TEXT)
    symbol.set_type(typeInText((*printed)->record.text(), symbol));
  if (!symbol.name().starts_with('%') || kind != records::Stage::MLIR)
    return symbol;
  auto loaded = reader.load(request.stage());
  if (!loaded)
    return loaded.takeError();
  if (Operation *op = (*loaded)->ids.op((*printed)->record.line_ops(symbol.definition().line())))
    symbol.set_type(typeOfValue(op, symbol.name(), (*loaded)->printedNames()));
  return symbol;
}

llvm::Error Session::find(const records::FindRequest &request,
                          function_ref<void(const records::Matches &)> onMatches) {
  std::string searched;
  records::Matches matches;
  for (const std::string &key : request.stages()) {
    auto stored = store.get(key);
    if (!stored)
      return stored.takeError();
    if (std::exchange(searched, stored->stage().content()) != stored->stage().content()) {
      llvm::Expected<std::string> text = reader.plainText(key);
      if (!text)
        return text.takeError();
      if (llvm::Error error = findMatches(*text, request).moveInto(matches))
        return error;
    }
    matches.set_stage(key);
    onMatches(matches);
  }
  return llvm::Error::success();
}

llvm::Expected<records::Diagnostics> Session::check(const records::CheckRequest &request) {
  auto problems = [&]() -> llvm::Error {
    const records::StoredStage *stage = store.find(request.stage());
    if (!stage || !stage->has_tool())
      return parseEdit(request.text(), request.stage(), store).takeError();
    auto engine = engineOf(stage->tool());
    return engine ? (*engine)->check(request.text()) : engine.takeError();
  };
  records::Diagnostics found;
  for (records::Diagnostic &diagnostic : toDiagnostics(problems()))
    *found.add_diagnostics() = std::move(diagnostic);
  return found;
}

llvm::Expected<records::EditBase> Session::editBase(StringRef key) {
  return editBaseOf(key, reader);
}

llvm::Expected<records::Attributes> Session::attributes(const records::AttributesRequest &request) {
  return attributesOf(request, reader);
}

llvm::Expected<records::Step> Session::setAttributes(const records::SetAttributeRequest &request) {
  if (const records::StoredStage *stage = store.find(request.stage());
      stage && stage->stage().kind() == records::Stage::TEXT)
    return badInput("attributes can be set only in Stairwell's own stages; edit this one's text");
  return stairwell::setAttributes(request, reader);
}

llvm::Expected<OwnedModule> Session::lastModuleOf(const records::Recipe &recipe) {
  if (!needsStages(recipe))
    return runRecipe(recipe, listener);
  llvm::Expected<std::string> key = lastKeyOf(recipe);
  return key ? copy(*key) : key.takeError();
}

llvm::Expected<std::string> Session::lastKeyOf(const records::Recipe &recipe) {
  std::optional<int> lastIndex;
  std::string key;
  auto onOpened = [&](const records::Opened &opened) { lastIndex = indexOfLastStep(opened); };
  if (llvm::Error error = compile(recipe, onOpened, [&](const records::Stage &stage) {
        key = stage.key();
        return stage.index() != lastIndex;
      }))
    return error;
  return key;
}

llvm::Expected<records::RunResult> Session::run(const records::RunRequest &request) {
  Stopwatch watch;
  return compileAndRun(copy(request.stage()), watch, request, listener);
}

llvm::Expected<records::RunResult> Session::run(const records::Recipe &recipe,
                                                const records::RunRequest &request) {
  Stopwatch watch;
  return compileAndRun(lastModuleOf(recipe), watch, request, listener);
}

llvm::Expected<records::Exported> Session::write(const records::ExportRequest &request) {
  if (request.format() == records::ExportRequest::REPORT)
    return writeReport(*this, request);
  if (request.format() == records::ExportRequest::HTML)
    return writeReportPage(*this, request);
  if (const records::StoredStage *stage = store.find(request.stage());
      stage && stage->stage().kind() == records::Stage::TEXT &&
      request.format() == records::ExportRequest::MLIR) {
    llvm::Expected<std::string> text = reader.wholeText(request.stage());
    if (llvm::Error error = text
                                ? writeFile(request.path(), [&](raw_ostream &out) { out << *text; })
                                : text.takeError())
      return error;
    records::Exported exported;
    exported.add_files(request.path());
    return exported;
  }
  return exportModule([&] { return copy(request.stage()); }, request, *this);
}

llvm::Expected<records::Exported> Session::write(const records::Recipe &recipe,
                                                 const records::ExportRequest &request) {
  if (needsStages(recipe)) {
    records::ExportRequest ofStage = request;
    if (llvm::Error error = lastKeyOf(recipe).moveInto(*ofStage.mutable_stage()))
      return error;
    return write(ofStage);
  }
  return exportModule([&] { return lastModuleOf(recipe); }, request, *this);
}

} // namespace stairwell
