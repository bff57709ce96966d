#pragma once

#include "mlir/IR/Operation.h"
#include "mlir/IR/Remarks.h"

// Why a pass did or did not do something, as MLIR remarks. A sentence is put together only if
// someone listens. `topic` is the remark's category, such as "fusion".

namespace stairwell {

/// What a pattern returns when it declines for a reason that a user would want.
template <typename... Figures>
mlir::LogicalResult decline(mlir::Operation *op, llvm::StringRef topic, const char *reason,
                            Figures... figures) {
  if (auto remark = mlir::remark::missed(
          op->getLoc(), mlir::remark::RemarkOpts::name("declined").category(topic)))
    remark << mlir::remark::reason(reason, figures...);
  return mlir::failure();
}

template <typename... Figures>
void explain(mlir::Operation *op, llvm::StringRef topic, const char *reason, Figures... figures) {
  if (auto remark = mlir::remark::passed(op->getLoc(),
                                         mlir::remark::RemarkOpts::name("chosen").category(topic)))
    remark << mlir::remark::reason(reason, figures...);
}

} // namespace stairwell
