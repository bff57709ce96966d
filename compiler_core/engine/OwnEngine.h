#pragma once

#include "compiler_core/engine/Engine.h"
#include "compiler_core/engine/OriginTags.h"
#include "compiler_core/stages/StageReader.h"
#include "compiler_core/support/ir/Blobs.h"

namespace stairwell {

/// Runs passes and edits in this process. The module stays in memory from step to step, and is read
/// from the store only when a step starts from another stage than the last one made here.
class OwnEngine : public Engine {
public:
  OwnEngine(Store &store, StageReader &reader) : store(store), reader(reader) {}

  records::PassCatalog listPasses() override;
  llvm::Error run(const records::Step &step, const records::StoredStage &before,
                  records::StoredStage &made, Observer &observer) override;

  /// Makes the first stage, of the recipe's file.
  llvm::Error open(const records::Recipe &recipe, records::StoredStage &made, Observer &observer);

  /// It is good until the next call.
  llvm::Expected<mlir::ModuleOp> moduleOf(const records::StoredStage &stage);

private:
  void hold(OwnedModule other);
  llvm::Error takeOverFrom(const records::StoredStage &before, records::StoredStage &made,
                           Observer &observer);
  llvm::Error changeModule(const records::Step &step, const records::StoredStage &before,
                           records::StoredStage &made, Observer &observer);
  llvm::Error keepModule(records::StoredStage &made, const records::Origins &origins,
                         Observer &observer);

  Store &store;
  StageReader &reader;
  /// The key of the stage whose module this is; empty while there is none, or it is being changed.
  std::string heldKey;
  std::optional<OwnedModule> module;
  std::optional<OriginTags> tags;
  BlobSweeper sweeper;
};

} // namespace stairwell
