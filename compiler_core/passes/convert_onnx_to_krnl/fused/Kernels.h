#pragma once

#include "compiler_core/passes/convert_onnx_to_krnl/Lowering.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Formula.h"

// The kernels whose loops are an algorithm's own. Each returns the op that it built.
namespace stairwell {

/// For a formula whose Given term is a PackedMatMul or a PackedConv.
mlir::Operation *lowerContraction(Formula &formula, Lowering &lowering);

/// For a formula that only copies, and reads along another axis than it writes. Null if it does
/// more, or if those axes may be shorter than a vector.
mlir::Operation *lowerTransposition(Formula &formula, Lowering &lowering);

/// For a formula whose Given term is a WinogradOutput.
mlir::Operation *lowerWinogradOutput(Formula &formula, Lowering &lowering);
mlir::Operation *lowerWinogradInput(mlir::Operation *op, Lowering &lowering);
std::array<mlir::Operation *, 2> lowerWinogradNorms(mlir::Operation *op, Lowering &lowering);

} // namespace stairwell
