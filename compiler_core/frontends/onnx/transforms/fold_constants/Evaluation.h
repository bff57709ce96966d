#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace stairwell {

/// The value of an op with one result of static shape, whose operands are all absent or constants
/// that have their bytes. Null for an op that is left to run time, where an error has its message.
mlir::ElementsAttr evaluate(mlir::Operation *op, onnx::Shapes &shapes);

} // namespace stairwell
