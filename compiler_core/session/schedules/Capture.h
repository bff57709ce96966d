#pragma once

#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/records/Inputs.pb.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

namespace stairwell {

using CapturedInputs = std::optional<std::vector<records::Tensor>>;

/// Runs a copy of a model, and gives what each of these formulas gets in that run: nothing for one
/// in a loop, a branch or another function.
llvm::Expected<std::vector<CapturedInputs>>
captureInputsOf(llvm::ArrayRef<kernel::FormulaOp> formulas, mlir::ModuleOp model,
                const records::Inputs &inputs);

} // namespace stairwell
