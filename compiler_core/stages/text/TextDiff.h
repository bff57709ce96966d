#pragma once

#include "compiler_core/records/Diff.pb.h"
#include "compiler_core/stages/text/ScannedText.h"

namespace stairwell {

/// How two texts of IR differ, indentation and the names that a printer chose aside.
records::Diff diffTexts(const ScannedText &left, const ScannedText &right);

} // namespace stairwell
