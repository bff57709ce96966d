#pragma once

#include "compiler_core/engine/tool/Tool.h"
#include "compiler_core/records/Diagnostic.pb.h"

namespace stairwell {

/// The errors, warnings and notes that a tool printed. Those about its input have lines, and no
/// file. If the run failed, the first is an error that says how.
std::vector<records::Diagnostic> diagnosticsOf(const Tool &tool, const Tool::Run &run);

/// Keeps the input of a run that failed among the user's cached files, and adds it and the command
/// to the error.
void addReproducer(records::Diagnostic &error, const Tool &tool, const Tool::Run &run,
                   llvm::StringRef input);

} // namespace stairwell
