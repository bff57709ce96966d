#pragma once

#include "compiler_core/records/Focus.pb.h"
#include "compiler_core/records/Stage.pb.h"
#include "compiler_core/records/StageText.pb.h"

#include <string_view>
#include <vector>

namespace stairwell {

/// Whether a line of assembly is for the assembler, and neither an instruction nor a label.
bool isDirective(std::string_view line);

/// For each line of a stage, whether it belongs to a focus.
std::vector<bool> focusedLines(const records::StageText &text, records::Stage::Kind kind,
                               const records::Focus::InStage &focus);

} // namespace stairwell
