#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/records/Graph.pb.h"

namespace stairwell {

/// Gathers nodes into their modules, cuts long lists of siblings into stretches, and opens the
/// groups that `request` asks for.
void groupNodes(records::Graph &graph, const ModelOutline &outline,
                const records::GraphRequest &request);

/// Leaves in the function only the nodes within `request.steps()` edges of the ops in
/// `request.around()`. False, with nothing changed, if no node stands for any of them.
bool keepNeighbourhood(records::Graph &graph, const records::GraphRequest &request);

} // namespace stairwell
