#pragma once

#include "mlir/IR/BuiltinTypes.h"

#define GET_TYPEDEF_CLASSES
#include "compiler_core/frontends/onnx/ir/OnnxTypes.h.inc"

namespace stairwell::onnx {

/// The element type that ONNX gives this number, as in a `dtype` attribute; null for none.
mlir::Type elementTypeNumbered(int64_t number, mlir::MLIRContext *context);

/// Whether tensors of this element type can be compiled. Others can only be looked at.
bool isComputable(mlir::Type elementType);

/// The element type of a tensor, or of the tensors in a sequence. Any other type is its own.
mlir::Type innermostType(mlir::Type type);

} // namespace stairwell::onnx
