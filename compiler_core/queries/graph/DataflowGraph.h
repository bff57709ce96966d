#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Finds, groups and lays out the graph that `request` asks for. `altered` tells for each op
/// whether the stage's pass made or altered it, or is empty.
llvm::Expected<records::Graph> drawGraph(const OpIds &ids, const ModelOutline &outline,
                                         const std::vector<bool> &altered,
                                         const records::GraphRequest &request);

} // namespace stairwell
