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

/// Whether the file is in StableHLO's own syntax, and a converter that reads it is installed.
bool isConvertedText(const records::Recipe &recipe);

/// Such a file's input stage is its text, which Stairwell then takes over.
llvm::Error openConvertedText(const records::Recipe &recipe, records::StoredStage &made,
                              Store &store);

} // namespace stairwell
