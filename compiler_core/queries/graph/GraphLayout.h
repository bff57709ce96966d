#pragma once

#include "compiler_core/records/Graph.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Places the nodes that are not inside a closed one, and adds the edges and stubs among them.
llvm::Error layOutGraph(records::Graph &graph);

} // namespace stairwell
