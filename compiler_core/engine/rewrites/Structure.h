#pragma once

#include "mlir/IR/Operation.h"

namespace stairwell {

/// Of what an op is, whatever its operands and regions.
size_t hashOfForm(mlir::Operation *op);

enum class PureOps { InPlace, WhereUsed };

/// A hash of IR that depends on no address and no location. With `WhereUsed`, it is also blind to
/// unused ops, and to the order of those that have no effects.
size_t hashOfStructure(mlir::Operation *top, PureOps pureOps);

} // namespace stairwell
