#pragma once

// Keeps edits of the IR through changes to the rest of a recipe.

#include "compiler_core/records/Edit.pb.h"
#include "compiler_core/records/Stage.pb.h"

namespace stairwell {

/// In place of a function's name: every function of every part.
constexpr const char *wholeFile = "*";

/// The pass's name without its options and nesting, or `edit` or `import`.
std::string shortNameOf(const records::Step &step);
/// Whether they are switched on or not.
bool hasEdits(const records::Pipeline &pipeline);
void insertStep(records::Pipeline &pipeline, int position, records::Step step);

/// The position in `onto` that comes after the same steps as `position` does in `from`.
int samePosition(const records::Pipeline &from, int position, const records::Pipeline &onto);
/// The passes of `onto`, with each edit of `from` after the nearest pass above it that both have.
records::Pipeline carryEdits(const records::Pipeline &from, const records::Pipeline &onto);

/// Adds an edit of a stage, which the steps `inEffect` gave.
void addEditAfter(records::Recipe &recipe, const records::Pipeline &inEffect,
                  const records::Stage &stage, records::Step edit);
/// Makes a recipe's pipeline say where edits go, if it leaves the passes to its level.
void prepareForEdits(records::Recipe &recipe, const records::Pipeline &inEffect);

void keepBase(records::Pipeline &pipeline, const records::FoundBase &found);
/// Once a recipe has changed, the edits that had no base in `before` can no longer find theirs.
void giveUpMissingBases(records::Recipe &recipe, const records::Pipeline &before);

/// Makes the passes those of a level, or the given ones. The edits stay, and so do a tool's passes.
void useLevel(records::Recipe &recipe, records::Recipe::Level level);
void usePasses(records::Recipe &recipe, const records::Pipeline &passes);

/// The function and part that a recipe means, of those that the file offers.
records::Opened::Entry entryOf(const records::Recipe &recipe, const records::Opened &opened);
/// Sets the edits and sizes of one entry aside, and brings back those of the other.
void changeEntry(records::Recipe &recipe, const records::Opened::Entry &from,
                 const records::Opened::Entry &to);

} // namespace stairwell
