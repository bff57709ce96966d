#pragma once

#include "views/graph/GraphScene.h"

namespace stairwell {

/// The items paint from the scene's graph and marks, and take no input.
void addNodeItems(GraphScene &scene, int node);
void addEdgeItem(GraphScene &scene, const records::Graph::Edge &edge);

} // namespace stairwell
