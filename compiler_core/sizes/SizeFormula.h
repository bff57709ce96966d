#pragma once

#include "compiler_core/sizes/SizeForm.h"

namespace stairwell {

/// Sizes as text, over the sizes and elements of some tensors.
struct SizeFormulas {
  llvm::SmallVector<mlir::Value> sources;
  llvm::SmallVector<std::string> values;
  /// Long subexpressions, written once. A part uses only those before it.
  llvm::SmallVector<std::string> parts;
};

SizeFormulas writeFormulas(llvm::ArrayRef<Size> sizes);

/// The sizes, for `AtomKind::Dim`, or the elements of the source at a position.
using LeavesOf = llvm::function_ref<llvm::ArrayRef<Size>(AtomKind kind, size_t source)>;

/// Nothing for a formula that is malformed or reads past its sources.
std::optional<Size> readFormula(llvm::StringRef formula, llvm::ArrayRef<Size> parts,
                                LeavesOf leavesOf);

} // namespace stairwell
