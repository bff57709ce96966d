#pragma once

#include "compiler_core/frontends/onnx/ir/Shapes.h"

namespace stairwell {

/// On an argument: the value that onnx-specialize puts in its place.
inline constexpr llvm::StringLiteral givenValueAttrName = "onnx.value";

/// An input that must be known at compile time, since axes or a rank depend on it.
struct DecidingInput {
  unsigned index;
  /// Otherwise only its shape matters.
  bool byValue;

  bool operator==(const DecidingInput &) const = default;
};

/// Those of an imported function. Nearly every real model has none. Inputs that are `bound` count
/// as having their given values.
llvm::SmallVector<DecidingInput> decidingInputs(mlir::FunctionOpInterface function,
                                                llvm::ArrayRef<DecidingInput> bound = {});

/// The same for a function that has been decomposed as far as it can be, with these `shapes`.
llvm::SmallVector<DecidingInput> inputsHoldingBack(mlir::FunctionOpInterface function,
                                                   onnx::Shapes &shapes);

} // namespace stairwell
