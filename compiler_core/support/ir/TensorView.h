#pragma once

#include "mlir/IR/OpDefinition.h"

namespace stairwell {

/// The result is the first operand's elements, in the same order, under another shape.
template <typename Op>
class TensorView : public mlir::OpTrait::TraitBase<Op, TensorView> {};

} // namespace stairwell
