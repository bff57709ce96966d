#pragma once

#include "compiler_core/records/Stage.pb.h"
#include <optional>

namespace stairwell {

// An outside tool's passes are steps of the one pipeline, and as a rule its first.

bool hasToolSteps(const records::Pipeline &pipeline);

/// How many steps there are up to the tool's last pass, with the edits that follow that.
int sizeOfToolPart(const records::Pipeline &pipeline);

/// The tool's passes alone.
records::Pipeline toolPassesOf(const records::Pipeline &pipeline);

/// The pipeline with these in place of the tool's passes. Its edits stay.
records::Pipeline withToolPasses(const records::Pipeline &pipeline,
                                 const records::Pipeline &passes);

/// Gives a recipe's tool other passes. Stairwell's own go on from them as they did.
void useToolPasses(records::Recipe &recipe, const records::Pipeline &passes);

/// Goes back to Stairwell's own compiler.
void dropTool(records::Recipe &recipe);

/// Whether the two have the same passes of Stairwell's own.
bool haveSameOwnPasses(const records::Pipeline &first, const records::Pipeline &second);

/// The index of the stage that the last step makes. Unset in a log, and while more may follow.
std::optional<int> indexOfLastStep(const records::Opened &opened);

/// A log's phases are known only at its end, and come with its last Opened.
void setPhases(const records::Opened &opened, std::vector<records::Stage> &stages);

} // namespace stairwell
