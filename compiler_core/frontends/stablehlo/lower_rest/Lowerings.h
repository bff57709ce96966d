#pragma once

#include "compiler_core/frontends/stablehlo/lower_rest/Code.h"

namespace stairwell::stablehlo {

// Each writes the code for an op that StableHLO's verifier has accepted, and gives its results.

Values lowerWhile(mlir::Operation *op, Code &code);
Values lowerIf(mlir::Operation *op, Code &code);
Values lowerCase(mlir::Operation *op, Code &code);
Values lowerScan(mlir::Operation *op, Code &code);

Values lowerScatter(mlir::Operation *op, Code &code);
Values lowerSelectAndScatter(mlir::Operation *op, Code &code);

Values lowerSort(mlir::Operation *op, Code &code);
Values lowerTopK(mlir::Operation *op, Code &code);

Values lowerFft(mlir::Operation *op, Code &code);

} // namespace stairwell::stablehlo
