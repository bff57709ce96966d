#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace stairwell {

/// Turns the kernels that 0.1.0 stored into today's: `onnx.Fused` and the packed ops become
/// formulas with schedules, and a `krnl.contract` gets its `config`. Other modules, which must
/// verify too, stay as they are.
mlir::LogicalResult migrateReleasedKernels(mlir::ModuleOp module);

/// False if text or bytecode certainly has nothing to migrate.
bool mayHoldReleasedKernels(llvm::StringRef contents);

} // namespace stairwell
