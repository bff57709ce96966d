#pragma once

#include "compiler_core/records/Export.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

/// Writes one HTML file that shows the stages, their diffs, the graph and the pool in any browser.
llvm::Expected<records::Exported> writeReportPage(Session &session,
                                                  const records::ExportRequest &request);

} // namespace stairwell
