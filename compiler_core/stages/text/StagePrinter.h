#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "mlir/IR/OperationSupport.h"

namespace stairwell {

/// How views and `stairwell-cli ir` print: a weight is its key, and its bytes are left out.
mlir::OpPrintingFlags stagePrintingFlags();

/// A verified module as text, with the lines of its ops.
records::StageText printStage(const OpIds &ids);

/// The text that `ids` were read from, given the first and last line of each.
records::StageText indexText(std::string text, const OpIds &ids,
                             llvm::ArrayRef<std::pair<int32_t, int32_t>> lines);

/// Text with no module, in which each line counts as an op.
records::StageText indexLines(std::string text);

} // namespace stairwell
