#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/SymbolTable.h"

namespace stairwell {

/// Replaces `holder`, whose one block has no terminator yet, by the call of a new kernel. That is
/// named after its caller with `suffix`, and of the buffers that it takes writes only `written`.
void moveToSeparateFunction(mlir::scf::ExecuteRegionOp holder, mlir::SymbolTable &symbols,
                            llvm::StringRef suffix, mlir::Value written);

} // namespace stairwell
