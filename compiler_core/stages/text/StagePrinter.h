#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "mlir/IR/OperationSupport.h"

namespace stairwell {

/// How views and `stairwell-cli ir` print: a weight is its key, and its bytes are left out.
mlir::OpPrintingFlags stagePrintingFlags();

/// A verified module as text, with the lines of its ops.
records::StageText printStage(const OpIds &ids);

/// The text that `ids` were parsed from, with the lines that their locations give.
records::StageText indexParsedText(std::string text, const OpIds &ids);

/// Text with no module, in which each line counts as an op.
records::StageText indexLines(std::string text);

} // namespace stairwell
