#pragma once

#include "compiler_core/engine/Engine.h"
#include "compiler_core/engine/tool/Tool.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

/// Runs passes and edits in an outside tool. Its stages are the text that the tool prints.
///
/// The tool is given text without locations, so that each op's location is its own line, and is
/// asked to print locations. Those then name the lines that each new op came from.
class ToolEngine : public Engine {
public:
  ToolEngine(Tool tool, Store &store, StageReader &reader)
      : tool(std::move(tool)), store(store), reader(reader) {}

  records::PassCatalog listPasses() override { return tool.facts.catalog(); }
  llvm::Error run(const records::Step &step, const records::StoredStage &before,
                  records::StoredStage &made, Observer &observer) override;

  /// Makes the first stage: the recipe's MLIR file, as the tool prints it.
  llvm::Error open(const records::Recipe &recipe, records::StoredStage &made, Observer &observer);

  /// The passes of a named pipeline, if one by one they give what it gives on this stage. Those
  /// that the tool has no flag for are switched off. Otherwise the step itself.
  llvm::Expected<records::Pipeline> expand(const records::Step &step,
                                           const records::StoredStage &before, Observer &observer);

  /// What the tool says of an edited text.
  llvm::Error check(llvm::StringRef text);

  /// What the tool is given for a stage, with its weights.
  llvm::Expected<std::string> inputOf(const records::StoredStage &stage);

  const Tool tool;

private:
  struct Output;

  llvm::Expected<Output> print(llvm::StringRef input, llvm::StringRef pass,
                               records::StoredStage &made);
  llvm::Error keep(const Output &output, records::ToolTrace &trace, records::StoredStage &made);
  llvm::Error runEdit(const records::Step &step, const records::StoredStage &before,
                      records::StoredStage &made, Observer &observer);
  llvm::Error runPass(const records::Step &step, const records::StoredStage &before,
                      records::StoredStage &made, Observer &observer);
  llvm::Error inheritPlaces(const records::StoredStage &before, records::ToolTrace &trace);
  void placeInStage(records::Diagnostic &diagnostic, const records::StoredStage &stage);

  Store &store;
  StageReader &reader;
};

} // namespace stairwell
