#pragma once

// Reading and changing the steps of a recipe.

#include "compiler_core/records/RecipeEdits.h"
#include "views/frame/Compilation.h"

namespace stairwell {

/// Its index and its pass.
QString stageTitle(const records::Stage &stage);
double totalSeconds(const std::vector<records::Stage> &stages);
bool isEdit(const records::Stage &stage);
/// The pass's name without its options and nesting, or `edit`.
QString stepTitle(const records::Step &step);
/// The index of the stage that the step at `position` makes or, if it is off, of the last before.
int stageIndexOf(const records::Pipeline &pipeline, int position);

/// False with no file, before the file is read, and for another compiler's dumps.
bool canChangePipeline(const Compilation &compilation);
/// The position of the edit at which the compile stopped; -1 if it did not.
int failedEditOf(const Compilation &compilation);
bool usesRunLine(const Compilation &compilation);
/// The current recipe with its steps spelled out, ready to be changed.
records::Recipe recipeWithSteps(const Compilation &compilation);

} // namespace stairwell
