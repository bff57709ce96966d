#pragma once

#include "compiler_core/records/Graph.pb.h"

#include "mlir/IR/Operation.h"

namespace stairwell {

/// An op's attributes and types, and the statistics of its weights.
records::OpDetails detailsOf(mlir::Operation *op);

} // namespace stairwell
