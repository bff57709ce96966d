#pragma once

#include "compiler_core/queries/graph/NodeBuilder.h"

namespace stairwell {

/// For code that has become blocks and addresses, where no buffer can be told from another: adds
/// the calls, the regions and the cycles of blocks, joined in the order of execution. Control
/// enters from the nodes `before`, and leaves from those returned.
Sources addControlFlow(NodeBuilder &nodes, mlir::Region &body, int parent, const Sources &before);

} // namespace stairwell
