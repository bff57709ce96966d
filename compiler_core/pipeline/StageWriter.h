#pragma once

#include "compiler_core/pipeline/Blobs.h"
#include "compiler_core/pipeline/Observer.h"
#include "compiler_core/pipeline/OriginTags.h"
#include "compiler_core/pipeline/Store.h"

namespace stairwell {

class StageReader;

/// Makes the stages of one recipe in order, skipping those that the store has. The module stays in
/// memory from pass to pass, and is read from a snapshot only after a skip.
class StageWriter {
public:
  using Result = llvm::Expected<const records::StoredStage &>;

  StageWriter(Store &store, StageReader &reader, Observer &observer)
      : store(store), reader(reader), observer(observer) {}

  /// Each of these makes the stage after the one made last.
  Result addInput(const records::Recipe &recipe);
  Result addStep(const records::Step &step);
  /// LLVM IR, optimised LLVM IR and assembly, until `onStage` returns false.
  llvm::Error addListings(llvm::function_ref<bool(const records::Stage &)> onStage);

  static constexpr int listingCount = 3;

private:
  records::StoredStage next(llvm::StringRef key, llvm::StringRef pass,
                            llvm::StringRef summary) const;
  const records::StoredStage *skipTo(llvm::StringRef key);
  llvm::Error loadModule();
  llvm::Error runStep(const records::Step &step, records::StoredStage &stored);
  llvm::Error applyEdit(const records::Step &step, records::StoredStage &stored);
  llvm::Error keepModule(records::StoredStage &stored, const records::Origins &origins);
  Result finish(const records::StoredStage &stored);

  Store &store;
  StageReader &reader;
  Observer &observer;
  const records::StoredStage *last = nullptr;
  std::optional<OwnedModule> module;
  std::optional<OriginTags> tags;
  BlobSweeper sweeper;
};

/// The key of a recipe's input. It changes when the file does.
std::string inputKeyOf(const records::Recipe &recipe);

} // namespace stairwell
