#pragma once

#include "compiler_core/records/Rewrites.pb.h"
#include "compiler_core/stages/Store.h"
#include "compiler_core/support/errors/Observer.h"

namespace stairwell {

/// Looks inside a pass by running it again on the stage before. What it finds stays in the store.
class Replay {
public:
  Replay(Store &store, Observer &observer) : store(store), observer(observer) {}

  /// Of the pass that made a stage. Empty for a stage that no pass of this process made.
  llvm::Expected<records::Rewrites> rewritesOf(llvm::StringRef key);
  llvm::Expected<records::Remarks> remarksOf(llvm::StringRef key);

  /// Adds a stage that `stageAtRewrite` names, and its neighbours. They lack the values of weights
  /// that the pass makes.
  llvm::Error addStage(llvm::StringRef key);
  /// The module after a rewrite that is not the last, with all its weights.
  llvm::Expected<OwnedModule> moduleAfter(llvm::StringRef key, int rewrite);

private:
  llvm::Error record(const records::StoredStage &stage, records::Rewrites &rewrites,
                     records::Remarks &remarks);
  llvm::Expected<bool> endsWith(const records::StoredStage &stage, int64_t serial);

  Store &store;
  Observer &observer;
};

} // namespace stairwell
