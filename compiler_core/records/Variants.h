#pragma once

#include "compiler_core/records/Workspace.pb.h"

namespace stairwell {

/// Null if there is none.
const records::Variant *findVariant(const records::Workspace &workspace, const std::string &name);

/// Leaves out what would make a workspace huge: outputs past 4 MB, and a timeline past 2,000 calls.
void trimForSaving(records::Measures &measures);

} // namespace stairwell
