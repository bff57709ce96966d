#pragma once

#include <string_view>

namespace stairwell {

enum class Syntax { Mlir, LlvmIr, Assembly };

/// Splits IR text of any age and dialect. It goes by punctuation alone, so the text need not parse,
/// and nothing but blanks spans lines. Copy it to look ahead.
class Lexer {
public:
  enum class Kind {
    End,
    Comment,
    /// With its quotes. One that is not closed ends with its line.
    String,
    /// A value, block, symbol or alias, with its sigil.
    Name,
    /// A keyword, an op's or a type's name, or a number.
    Word,
    /// An arrow, a comparison, or one other character.
    Punctuation
  };

  struct Lexeme {
    Kind kind;
    /// Points into the text.
    std::string_view text;
  };

  explicit Lexer(std::string_view text, Syntax syntax = Syntax::Mlir)
      : text(text), syntax(syntax) {}

  Lexeme next();
  /// What has not been split yet.
  std::string_view rest() const { return text; }

private:
  Lexeme take(Kind kind, size_t length);
  bool startsComment() const;
  size_t endOfString(size_t quote) const;
  size_t endOfWord(size_t start) const;

  std::string_view text;
  Syntax syntax;
};

} // namespace stairwell
