#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell {

/// Runs a contraction's decoder on `lanes` columns at once, from the one that `indices` give.
/// Unless `nextPanel` is null, what the same step will load there is fetched.
mlir::Value decodeVector(mlir::ImplicitLocOpBuilder &builder, mlir::Block &decoder,
                         mlir::ValueRange indices, int64_t lanes, mlir::Value nextPanel);

} // namespace stairwell
