#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace stairwell {

/// Whether a scalar op is a transcendental function, or the like.
inline bool isFunction(mlir::Operation *op) {
  return mlir::isa_and_present<mlir::math::MathDialect>(op->getDialect()) &&
         !mlir::isa<mlir::math::FmaOp, mlir::math::AbsFOp>(op);
}

/// About what it costs, in plain ops.
inline double costOf(mlir::Operation *op) {
  return op->hasTrait<mlir::OpTrait::ConstantLike>() ? 0 : isFunction(op) ? 15 : 1;
}

/// Whether it costs more to compute again than to store and load.
inline bool isCostly(mlir::Operation *op) {
  return isFunction(op) || mlir::isa<mlir::arith::DivFOp, mlir::arith::RemFOp>(op);
}

} // namespace stairwell
