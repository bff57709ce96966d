#pragma once

#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/support/Lexer.h"
#include <llvm/ADT/ArrayRef.h>

namespace stairwell {

struct SketchToken {
  Lexer::Kind kind = Lexer::Kind::End;
  llvm::StringRef text;
  int32_t line = 0;
  /// -1 unless it is the first of its line.
  int32_t indent = -1;

  bool is(llvm::StringRef spelling) const { return text == spelling; }
  bool isName(char sigil) const {
    return kind == Lexer::Kind::Name && text.size() > 1 && text.front() == sigil;
  }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
};

using Statement = llvm::ArrayRef<SketchToken>;

/// The text from the first token to the last.
llvm::StringRef textOf(Statement tokens);

/// Reads what follows an op's name: operands, attributes, symbols, types and the location. In
/// `tokens`, each region is an empty pair of braces.
void readStatement(Statement tokens, Sketch::Op &op, Sketch &sketch);

/// Reads what follows a block's label.
void readBlockHead(Statement tokens, Sketch::Block &block, Sketch &sketch);

} // namespace stairwell
