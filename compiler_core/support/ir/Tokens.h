#pragma once

#include "compiler_core/support/Lexer.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// The lexemes of MLIR text, without its comments. Copy it to look ahead.
class Tokens {
public:
  explicit Tokens(llvm::StringRef text) : lexer(text) {}

  /// Points into the text. Empty at the end.
  llvm::StringRef next();
  llvm::StringRef peek() const { return Tokens(*this).next(); }

  /// Skips to just after the first `token`, or to the end.
  void skipPast(llvm::StringRef token);

private:
  Lexer lexer;
};

/// Whether the function whose name `tokens` has just given has a body.
bool hasBody(Tokens tokens);

/// MLIR's parser recurses at each bracket, and would overflow the stack long after this depth.
inline constexpr size_t deepestNesting = 500;

/// The first bracket that is nested deeper than that; null if there is none.
const char *findTooDeepNesting(llvm::StringRef text);

/// The line and column, from 1, of a character of `text`.
std::pair<unsigned, unsigned> lineAndColumn(llvm::StringRef text, const char *character);

} // namespace stairwell
