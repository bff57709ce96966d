#pragma once

#include "compiler_core/dialects/onnx/Shapes.h"

namespace stairwell::onnx {

/// Sizes as the operands and attributes of an `onnx.Sizes`.
struct SizeFormulas {
  llvm::SmallVector<mlir::Value> sources;
  llvm::SmallVector<std::string> values;
  /// Long subexpressions, written once. A part uses only those before it.
  llvm::SmallVector<std::string> parts;
};

SizeFormulas writeFormulas(llvm::ArrayRef<Size> sizes);

/// Nothing for a formula that is malformed or reads past its sources.
std::optional<Size> readFormula(llvm::StringRef formula, mlir::ValueRange sources,
                                llvm::ArrayRef<Size> parts, Shapes &shapes);

} // namespace stairwell::onnx
