#pragma once

#include "mlir/IR/OpDefinition.h"

namespace stairwell {

/// The result is the operand's bytes as other elements, and differs in the last axis alone.
template <typename Op>
class RowView : public mlir::OpTrait::TraitBase<Op, RowView> {};

} // namespace stairwell
