#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {

/// What a run ends with when an op's sizes do not fit. It names the op and its line.
inline std::string sizeMessage(mlir::Operation *op, llvm::StringRef complaint) {
  if (auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>())
    return llvm::formatv("{0} at line {1}: {2}", op->getName(), place.getLine(), complaint);
  return llvm::formatv("{0}: {1}", op->getName(), complaint);
}

} // namespace stairwell
