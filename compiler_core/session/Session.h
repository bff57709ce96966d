#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/stages/LineageQuery.h"
#include "compiler_core/stages/StageReader.h"
#include "compiler_core/support/errors/Observer.h"

namespace stairwell {

namespace records {
class Attributes;
class AttributesRequest;
class Diff;
class DiffRequest;
class ExportRequest;
class Exported;
class FoundBase;
class Graph;
class GraphRequest;
class MemoryPlan;
class OpDetails;
class OpDetailsRequest;
class ParsePipelineRequest;
class PassCatalog;
class PassCatalogRequest;
class PatternHistory;
class PatternHistoryRequest;
class Remarks;
class RemarksRequest;
class Rewrites;
class RunRequest;
class RunResult;
class SetAttributeRequest;
} // namespace records

class KernelBench;
class ToolEngine;

/// Gives the bytes of a picture file. Drawing is the program's business, since the core has no Qt.
using PlanPainter = llvm::Expected<std::string> (*)(const records::MemoryPlan &,
                                                    llvm::StringRef file);

/// The function in a dump's scope, such as "func.func @f in @m"; empty if there is none.
inline llvm::StringRef functionOfScope(llvm::StringRef scope) {
  return scope.split('@').second.split(" in @").first;
}

/// The compiler as the command line and the workers see it. All that it knows is in its store, so
/// sessions in several processes that share a folder act as one. records/ describes each request.
class Session {
public:
  Session(std::string storeFolder, Observer &observer, PlanPainter planPainter = nullptr)
      : planPainter(planPainter), listener(observer), store(std::move(storeFolder)), reader(store),
        lineage(store, reader) {
    store.addRewriteStage = [this](llvm::StringRef key) { return addRewriteStage(key); };
  }
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;

  /// Makes a recipe's stages, until `onStage` returns false.
  llvm::Error compile(const records::Recipe &recipe,
                      llvm::function_ref<void(const records::Opened &)> onOpened,
                      llvm::function_ref<bool(const records::Stage &)> onStage,
                      llvm::function_ref<void(const records::FoundBase &)> onBase = {});

  /// Those of a pipeline's stages after the input that the store has. Nothing is compiled.
  std::vector<records::Stage> finishedStages(llvm::StringRef input,
                                             const records::Pipeline &pipeline);
  llvm::Expected<records::Stage> stage(llvm::StringRef key);
  /// The stages from the input to `key`.
  llvm::Expected<std::vector<records::Stage>> stagesTo(llvm::StringRef key);
  /// The module of a stage, to read. Past MLIR, that of the last MLIR stage.
  llvm::Expected<std::shared_ptr<const LoadedStage>> load(llvm::StringRef key);
  /// The same module, as the caller's own and ready for Stairwell's passes.
  llvm::Expected<OwnedModule> copy(llvm::StringRef key);
  /// That of a recipe's last stage in MLIR. No stages are kept unless it needs them.
  llvm::Expected<OwnedModule> lastModuleOf(const records::Recipe &recipe);
  /// What the input of a stage tells about its nodes.
  llvm::Expected<const ModelOutline &> outlineFor(llvm::StringRef key);
  /// For each op of a stage, whether its pass made or altered it. Empty if there is no such pass.
  llvm::Expected<std::vector<bool>> alteredOps(llvm::StringRef key);

  llvm::Expected<records::PassCatalog> passes(const records::PassCatalogRequest &request);
  llvm::Expected<records::Pipeline> parse(const records::ParsePipelineRequest &request);
  llvm::Expected<std::unique_ptr<ToolEngine>> engineOf(const records::Tool &settings);
  /// Null for a stage that is not there.
  const records::StoredStage *stored(llvm::StringRef key) { return store.find(key); }

  llvm::Expected<records::StageText> text(llvm::StringRef key);
  llvm::Expected<std::string> plainText(llvm::StringRef key) { return reader.plainText(key); }
  llvm::Expected<records::Symbol> symbol(const records::SymbolRequest &request);
  llvm::Error find(const records::FindRequest &request,
                   llvm::function_ref<void(const records::Matches &)> onMatches);
  llvm::Expected<records::Diagnostics> check(const records::CheckRequest &request);
  llvm::Expected<records::EditBase> editBase(llvm::StringRef key);
  llvm::Expected<records::Attributes> attributes(const records::AttributesRequest &request);
  llvm::Expected<records::Step> setAttributes(const records::SetAttributeRequest &request);
  llvm::Expected<records::Diff> diff(const records::DiffRequest &request);
  /// The ops of a first stage that a line of its file stands for, from 1.
  llvm::Expected<std::vector<int32_t>> opsOfLine(llvm::StringRef input, int32_t line);
  llvm::Expected<records::Lineage> trace(const records::LineageRequest &request) {
    return lineage.answer(request);
  }

  const records::Origins &originsOf(const records::StoredStage &stage) {
    return lineage.originsOf(stage);
  }

  llvm::Expected<records::Rewrites> rewrites(llvm::StringRef key);
  /// After that many of the rewrites that make `whole`: 0 gives the stage before.
  llvm::Expected<records::Stage> stageAfterRewrite(const records::Stage &whole, int rewrite);
  /// A module of the caller's own that can run, for a rewrite that is not the last.
  llvm::Expected<OwnedModule> copyAfterRewrite(llvm::StringRef key, int rewrite);
  llvm::Expected<records::Remarks> remarks(const records::RemarksRequest &request);
  llvm::Expected<records::PatternHistory> patterns(const records::PatternHistoryRequest &request);

  llvm::Expected<records::Graph> graph(const records::GraphRequest &request);
  llvm::Expected<records::OpDetails> details(const records::OpDetailsRequest &request);

  llvm::Expected<records::RunResult> run(const records::RunRequest &request);
  llvm::Expected<records::Exported> write(const records::ExportRequest &request);

  /// These two ignore the request's stage, and keep none unless the recipe has an edit.
  llvm::Expected<records::RunResult> run(const records::Recipe &recipe,
                                         const records::RunRequest &request);
  llvm::Expected<records::Exported> write(const records::Recipe &recipe,
                                          const records::ExportRequest &request);

  Observer &observer() const { return listener; }
  /// A session on the same store, with another observer.
  std::unique_ptr<Session> sharedWith(Observer &other) const {
    return std::make_unique<Session>(store.path(), other, planPainter);
  }

  /// Without one, a report has no pool diagram.
  const PlanPainter planPainter;
  /// The last one, which makes the next trial of a schedule quick.
  std::shared_ptr<KernelBench> bench;

private:
  llvm::Error addRewriteStage(llvm::StringRef key);
  llvm::Expected<std::string> lastKeyOf(const records::Recipe &recipe);
  llvm::Expected<records::Graph> layOut(records::GraphRequest request);
  llvm::Expected<std::string> moduleKeyOf(llvm::StringRef key);

  Observer &listener;
  Store store;
  StageReader reader;
  LineageQuery lineage;
  /// Of the input stage with this key.
  std::pair<std::string, ModelOutline> outline;
};

} // namespace stairwell
