#pragma once

#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/records/StageText.pb.h"
#include <llvm/Support/Error.h>

namespace stairwell {

/// The control-flow graph of a function in LLVM IR or machine IR, laid out. It is read from the
/// text, so that any version will do. Lines stand for ops.
llvm::Expected<records::Graph> drawBlocks(const records::StageText &text,
                                          const records::GraphRequest &request);

} // namespace stairwell
