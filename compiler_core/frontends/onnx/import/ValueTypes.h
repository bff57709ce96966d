#pragma once

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OperationSupport.h"
#include "llvm/Support/Error.h"

#include <onnx/onnx_pb.h>

namespace stairwell {

/// A tensor type from a file's numbers, once they are checked. -1 is a size known at run time.
llvm::Expected<mlir::RankedTensorType>
checkedTensorType(int64_t elementType, llvm::ArrayRef<int64_t> sizes, mlir::MLIRContext *context);

llvm::Expected<mlir::Type> importType(const ::onnx::TypeProto &type, mlir::MLIRContext *context);

/// The `onnx.name` and `onnx.dim_params` of a graph's input or output.
mlir::DictionaryAttr namesOf(const ::onnx::ValueInfoProto &value, mlir::MLIRContext *context);

/// The type without its shape.
mlir::Type unranked(mlir::Type type);

/// The type of a node's result as far as its operands' element types tell it. Shapes are left to
/// shape inference: those that files state for inner values are often stale.
mlir::Type resultTypeOf(const mlir::OperationState &node, unsigned index);

} // namespace stairwell
