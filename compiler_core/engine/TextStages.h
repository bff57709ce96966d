#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include "compiler_core/stages/StageReader.h"

namespace stairwell {

struct RecordedStages {
  /// All but what depends on the recipe.
  records::Opened opened;
  std::string unfinishedPass;
};

/// Adds the stages that a file holds as text to the store, without reading their IR, until
/// `onStage` returns false.
llvm::Expected<RecordedStages>
addRecordedStages(const records::Recipe &recipe, Store &store,
                  llvm::function_ref<bool(const records::Stage &)> onStage);

/// Adds the text of a file as it is, for when Stairwell's parser cannot read it.
llvm::Expected<records::Stage> addUnparsedInput(const records::Recipe &recipe, Store &store);

} // namespace stairwell
