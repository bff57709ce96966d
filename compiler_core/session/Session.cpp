#include "compiler_core/session/Session.h"

#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/engine/Edits.h"
#include "compiler_core/engine/StageWriter.h"
#include "compiler_core/engine/TextStages.h"
#include "compiler_core/engine/edits/Attributes.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/queries/TextSearch.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/session/CommandLine.h"
#include "compiler_core/session/Exports.h"
#include "compiler_core/session/ListingStages.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/session/Report.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Stopwatch.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace stairwell {
namespace {

records::Opened withRecipe(records::Opened opened, const records::Recipe &recipe, int stages) {
  opened.set_expected_stages(stages);
  for (std::string &argument : argumentsOf(recipe))
    opened.add_arguments(std::move(argument));
  return opened;
}

records::Opened openedAs(records::Opened::Format format) {
  records::Opened opened;
  opened.set_format(format);
  return opened;
}

/// Longer files are written by programs, and mostly weights.
bool isShortText(StringRef file) {
  uint64_t size = 0;
  return !llvm::sys::fs::file_size(file, size) && size < 4'000'000;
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

llvm::Error Session::compile(const records::Recipe &recipe,
                             function_ref<void(const records::Opened &)> onOpened,
                             function_ref<bool(const records::Stage &)> onStage,
                             function_ref<void(const records::FoundBase &)> onBase) {
  if (frontEndFor(recipe.file()).isRecorded()) {
    listener.begin("reading the file");
    auto stages = addRecordedStages(recipe, store, reader);
    if (!stages)
      return stages.takeError();
    if (StringRef pass = llvm::cantFail(reader.openRecording(recipe.file())).unfinishedPass();
        !pass.empty())
      listener.onDiagnostic(
          makeDiagnostic(records::Diagnostic::WARNING,
                         "the log ends before the result of the pass '" + pass + "'"));
    onOpened(withRecipe(openedAs(records::Opened::DUMPS), recipe, stages->size()));
    (void)llvm::all_of(*stages, onStage);
    return llvm::Error::success();
  }

  StageWriter writer(store, reader, listener);
  StageWriter::Result input = writer.addInput(recipe);
  if (!input) {
    std::vector<records::Diagnostic> errors = toDiagnostics(input.takeError());
    if (errors.front().line() > 0) {
      if (auto text = llvm::expectedToOptional(addUnparsedInput(recipe, store))) {
        onOpened(withRecipe(openedAs(records::Opened::MLIR), recipe, 1));
        onStage(*text);
        for (records::Diagnostic &error : errors)
          error.set_stage(text->key());
      }
    }
    return llvm::make_error<DiagnosedError>(std::move(errors));
  }

  records::Pipeline pipeline = stepsOf(recipe, llvm::to_vector(input->work_left()));
  int enabled = llvm::count_if(pipeline.steps(), [](const auto &step) { return !step.disabled(); });
  records::Opened opened = withRecipe(input->opened(), recipe, 1 + enabled + listingCount);
  *opened.mutable_pipeline() = pipeline;
  if (opened.format() == records::Opened::MLIR && isShortText(recipe.file()))
    if (auto text = llvm::expectedToOptional(addUnparsedInput(recipe, store)))
      *opened.mutable_source() = std::move(*text);
  onOpened(opened);
  if (!onStage(input->stage()))
    return llvm::Error::success();

  const records::StoredStage *last = &*input;
  int edits = 0;
  const llvm::StringMap<StringRef> phases = phasesOfPasses(llvm::to_vector(input->work_left()));
  StringRef phase;
  for (auto [position, step] : llvm::enumerate(*pipeline.mutable_steps())) {
    if (onBase && step.has_edited_text() && !step.has_base()) {
      records::FoundBase found;
      found.set_edit(edits);
      if (llvm::Error error = editBase(last->stage().key()).moveInto(*found.mutable_base()))
        return error;
      onBase(found);
      // The stage gets the key that the caller's recipe will lead to from now on.
      *step.mutable_base() = found.base();
    }
    edits += step.has_edited_text();
    if (step.disabled())
      continue;
    StageWriter::Result made = writer.addStep(step);
    if (!made)
      return made.takeError();
    last = &*made;
    records::Stage stage = last->stage();
    stage.set_step(position);
    if (StringRef own = phases.lookup(stage.pass()); !own.empty())
      phase = own;
    stage.set_phase(phase.str());
    if (!onStage(stage))
      return llvm::Error::success();
  }
  return last->work_left().empty() ? addListings(writer, store, onStage) : llvm::Error::success();
}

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
  return isListing ? stored->origin() : key.str();
}

llvm::Expected<std::shared_ptr<const LoadedStage>> Session::load(StringRef key) {
  llvm::Expected<std::string> moduleKey = moduleKeyOf(key);
  return moduleKey ? reader.load(*moduleKey) : moduleKey.takeError();
}

llvm::Expected<OwnedModule> Session::copy(StringRef key) {
  llvm::Expected<std::string> moduleKey = moduleKeyOf(key);
  return moduleKey ? reader.read(*moduleKey) : moduleKey.takeError();
}

llvm::Expected<std::vector<bool>> Session::alteredOps(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->stage().kind() != records::Stage::MLIR)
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
  if (!symbol.name().starts_with('%') ||
      store.find(request.stage())->stage().kind() != records::Stage::MLIR)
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
  records::Diagnostics found;
  for (records::Diagnostic &diagnostic :
       toDiagnostics(parseEdit(request.text(), request.stage(), store).takeError()))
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
  return stairwell::setAttributes(request, reader);
}

llvm::Expected<OwnedModule> Session::lastModuleOf(const records::Recipe &recipe) {
  if (!hasEdits(recipe.pipeline()))
    return runRecipe(recipe, listener);
  int64_t lastIndex = 0;
  std::string key;
  auto onOpened = [&](const records::Opened &opened) {
    lastIndex = llvm::count_if(opened.pipeline().steps(), std::not_fn(&records::Step::disabled));
  };
  if (llvm::Error error = compile(recipe, onOpened, [&](const records::Stage &stage) {
        key = stage.key();
        return stage.index() < lastIndex;
      }))
    return error;
  return copy(key);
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
  llvm::Expected<OwnedModule> module = copy(request.stage());
  return module ? exportModule(module->get(), request, listener) : module.takeError();
}

llvm::Expected<records::Exported> Session::write(const records::Recipe &recipe,
                                                 const records::ExportRequest &request) {
  llvm::Expected<OwnedModule> module = lastModuleOf(recipe);
  return module ? exportModule(module->get(), request, listener) : module.takeError();
}

} // namespace stairwell
