#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace stairwell {

/// The values in a text, still as text, in row-major order.
struct ValueGrid {
  /// They point into the text, which gives their line.
  std::vector<llvm::StringRef> values;
  /// Rows and columns, or one size for each depth of brackets.
  llvm::SmallVector<int64_t> shape;
};

/// Splits nested lists, as Python prints them, or a table. A table's cells are separated by
/// semicolons, tabs, commas or spaces; its titles, header, comments and empty rows are left out.
llvm::Expected<ValueGrid> splitValues(llvm::StringRef text);

/// The line of `text`, from 1, in which its substring `piece` starts.
size_t lineOf(llvm::StringRef text, llvm::StringRef piece);

} // namespace stairwell
