#pragma once

#include "compiler_core/engine/OwnEngine.h"

namespace stairwell {

class ToolEngine;

/// Makes the stages of one recipe in order, skipping those that the store has.
class StageWriter {
public:
  using Result = llvm::Expected<const records::StoredStage &>;

  /// It goes on from `last`, if there is one.
  StageWriter(Store &store, StageReader &reader, Observer &observer,
              const records::StoredStage *last = nullptr)
      : store(store), observer(observer), own(store, reader), last(last) {}

  /// Each of these makes the stage after the one made last.
  Result addInput(const records::Recipe &recipe, ToolEngine *tool);
  Result addStep(const records::Step &step) { return addStep(step, own); }
  Result addStep(const records::Step &step, Engine &engine);
  /// For a stage that no engine makes. `fill` is as `Engine::run`.
  Result add(llvm::StringRef key, llvm::StringRef pass, llvm::StringRef summary,
             llvm::function_ref<llvm::Error(records::StoredStage &made, Observer &)> fill);

  /// The stage that was made last, and its module.
  const records::StoredStage &lastStage() const { return *last; }
  llvm::Expected<mlir::ModuleOp> lastModule() { return own.moduleOf(*last); }

private:
  Store &store;
  Observer &observer;
  OwnEngine own;
  const records::StoredStage *last;
};

/// The key of a recipe's input. It changes when the file does, or that of a constant.
std::string inputKeyOf(const records::Recipe &recipe);

} // namespace stairwell
