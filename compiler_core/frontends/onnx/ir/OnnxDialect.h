#pragma once

#include "compiler_core/support/ir/TensorView.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace stairwell::onnx {

class Shapes;

struct Signature {
  /// Optional ones count, since they are always there as `none`; a variadic one does not.
  unsigned operands;
  unsigned results;
  llvm::StringRef summary;
};

/// Each element of the result comes from the same element of the broadcast operands.
template <typename Op>
class Elementwise : public mlir::OpTrait::TraitBase<Op, Elementwise> {};

/// Nothing for an op that the dialect does not define.
std::optional<Signature> signatureOf(mlir::OperationName name);

inline bool isAbsent(mlir::Value value) {
  return !value || mlir::isa<mlir::NoneType>(value.getType());
}

/// The value of an `onnx.Constant`; null for anything else.
mlir::ElementsAttr constantOf(mlir::Value value);

/// The integers of an array attribute, or `count` times `fallback` where the op has none.
llvm::SmallVector<int64_t> integersAttribute(mlir::Operation *op, llvm::StringRef name,
                                             size_t count = 0, int64_t fallback = 0);

/// How messages name an op: "Add node 'residual'".
std::string describeNode(mlir::Operation *op);
mlir::InFlightDiagnostic emitNodeError(mlir::Operation *op);

void fillState(mlir::OperationState &state, mlir::TypeRange types, mlir::ValueRange operands,
               llvm::ArrayRef<mlir::NamedAttribute> attributes);

/// Lets a family register its ops without the dialect's header knowing of the family.
template <typename... Ops>
void addOps(mlir::Dialect &dialect) {
  (mlir::RegisteredOperationName::insert<Ops>(dialect), ...);
}

} // namespace stairwell::onnx

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h.inc"
#include "compiler_core/frontends/onnx/ir/OnnxInterfaces.h.inc"
