#pragma once

#include "compiler_core/frontends/onnx/import/OnnxImport.h"
#include "compiler_core/records/Stage.pb.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace stairwell {

/// Whether they are more than settings for random values.
bool givesAny(const records::Inputs &inputs);

/// Lets the tensors that a recipe gives overrule what a model merely declares: an input with an
/// initializer becomes an argument, one with no rank gets the tensor's, and sizes that differ no
/// longer share a name. Fills in `opened.adaptable`, and the inputs that the code then depends on.
llvm::Error adaptToGivenInputs(mlir::func::FuncOp entry, llvm::ArrayRef<DefaultedInput> defaulted,
                               const records::Recipe &recipe, records::Opened &opened);

} // namespace stairwell
