#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/StringSaver.h"

#include <optional>
#include <string>
#include <vector>

namespace stairwell {

/// An op as MLIR printed it, understood from its indentation alone, down to the ops on which a
/// pass can run: functions, modules and the like.
struct PrintedOp {
  /// The op in one dump, without the stray lines around and in it. With `inlineAliases`, uses of
  /// aliases such as `#map` are written out, as they are in the dump of a function.
  static std::optional<PrintedOp> parse(llvm::StringRef dump, bool inlineAliases);

  /// The name and symbol of a dump's op alone, told without reading it all.
  static PrintedOp headOf(llvm::StringRef dump);

  bool isModule() const { return name == "module"; }
  bool isFunction() const { return name.ends_with("func"); }

  /// What tells the op from the others in its symbol table, and is likely to outlast a pass.
  std::string key() const;

  void print(std::string &text, size_t indent = 0) const;

  bool sameText(const PrintedOp &other) const;

  llvm::StringRef name;
  /// Empty if it has none.
  llvm::StringRef symbol;
  /// Without the op's own indentation, and without the lines of `nested`.
  std::vector<llvm::StringRef> lines;
  std::vector<PrintedOp> nested;
  /// For each nested op, how many of `lines` come before it.
  std::vector<size_t> positions;
  /// What the lines of a parsed op, and of those in it, point into.
  std::shared_ptr<llvm::BumpPtrAllocator> storage;
};

} // namespace stairwell
