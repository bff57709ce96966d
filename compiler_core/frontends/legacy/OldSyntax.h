#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace stairwell {

/// Text that MLIR 22 can parse, line for line what it was made from.
struct RespelledText {
  /// From `offset` in `text` on, characters are `distance` further than they were.
  struct Shift {
    size_t offset;
    int64_t distance;
  };

  std::string text;
  std::vector<Shift> shifts;
  /// Whether the text is of 2020 or of onnx-mlir, so that it may not verify before
  /// `adoptForeignIr`.
  bool isForeign = false;

  /// The column that a place in `text` had. Lines and columns count from 1.
  unsigned originalColumn(unsigned line, unsigned column) const;
};

/// Respells the functions that start with 2020's bare `func`, and the few ops of onnx-mlir that
/// could not be parsed otherwise. All else is kept as it is.
RespelledText respellOldSyntax(llvm::StringRef text);

} // namespace stairwell
