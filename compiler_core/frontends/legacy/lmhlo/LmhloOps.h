#pragma once

#include "compiler_core/frontends/legacy/lmhlo/LmhloDialect.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace stairwell::lmhlo {

/// Ops that compute each element of their last operand from the same element of the others.
template <typename Op>
struct Elementwise : mlir::OpTrait::TraitBase<Op, Elementwise> {};

/// Builds the loads, arithmetic and store by which an elementwise op makes the element at
/// `indices`.
void buildElement(mlir::OpBuilder &builder, mlir::Operation *op, mlir::ValueRange indices);

/// How the windows of a reduce_window lie along one axis.
struct WindowAxis {
  int64_t size;
  int64_t stride;
  int64_t baseDilation;
  int64_t windowDilation;
  int64_t padLow;
  int64_t padHigh;

  /// From the first cell of a window to its last.
  int64_t extent() const { return (size - 1) * windowDilation + 1; }
};

} // namespace stairwell::lmhlo

#define GET_OP_CLASSES
#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.h.inc"
