#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/support/ir/OpIds.h"

namespace stairwell {

/// The nodes of the function that `request` names, with their inputs and outputs. Those regions and
/// calls that it opens have children; nothing is grouped or placed yet.
records::Graph findDataflow(const OpIds &ids, const ModelOutline &outline,
                            const records::GraphRequest &request);

} // namespace stairwell
