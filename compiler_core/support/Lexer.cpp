#include "compiler_core/support/Lexer.h"

#include <algorithm>

namespace stairwell {

static bool isWordByte(char byte) {
  return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
         (byte >= 'A' && byte <= 'Z') || byte == '_' || byte == '.' || byte == '$' ||
         static_cast<unsigned char>(byte) >= 0x80;
}

Lexer::Lexeme Lexer::take(Kind kind, size_t length) {
  Lexeme lexeme{kind, text.substr(0, length)};
  text.remove_prefix(lexeme.text.size());
  return lexeme;
}

bool Lexer::startsComment() const {
  if (syntax == Syntax::LlvmIr)
    return text.starts_with(';');
  return text.starts_with("//") || (syntax == Syntax::Assembly && text.starts_with("# "));
}

size_t Lexer::endOfString(size_t quote) const {
  size_t at = quote + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n')
    at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

size_t Lexer::endOfWord(size_t start) const {
  return std::find_if_not(text.begin() + start, text.end(), isWordByte) - text.begin();
}

Lexer::Lexeme Lexer::next() {
  while (!text.empty() && (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')))
    text.remove_prefix(1);
  if (text.empty())
    return take(Kind::End, 0);
  if (isWordByte(text[0]))
    return take(Kind::Word, endOfWord(0));
  if (startsComment())
    return take(Kind::Comment, text.find('\n'));
  if (text[0] == '"')
    return take(Kind::String, endOfString(0));
  if (text.starts_with("@\""))
    return take(Kind::Name, endOfString(1));
  // `%c-1` and `%c-1_i32` name constants.
  if (std::string_view("%@^#!").find(text[0]) != std::string_view::npos)
    return take(Kind::Name, endOfWord(text.starts_with("%c-") ? 3 : 1));
  bool isPair = text.starts_with("->") || text.starts_with("<=") || text.starts_with(">=");
  return take(Kind::Punctuation, isPair ? 2 : 1);
}

} // namespace stairwell
