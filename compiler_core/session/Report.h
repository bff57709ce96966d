#pragma once

#include "compiler_core/records/Export.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

/// Writes a folder for a bug report, laid out as MLIR's `--mlir-print-ir-tree-dir` is, so that
/// Stairwell opens it again. The folder must be new or empty, and is filled whole or not at all.
llvm::Expected<records::Exported> writeReport(Session &session,
                                              const records::ExportRequest &request);

} // namespace stairwell
