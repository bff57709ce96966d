#include "views/ir/Highlighting.h"

#include "compiler_core/records/StageSyntax.h"
#include "views/frame/Theme.h"

#include <algorithm>
#include <array>

namespace stairwell {
namespace {

using Kind = records::Stage::Kind;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isTypeName(std::string_view word) {
  constexpr std::array names{"tensor", "memref", "vector", "index",  "none", "complex", "tuple",
                             "ptr",    "void",   "float",  "double", "half", "bfloat",  "label"};
  if (std::ranges::find(names, word) != names.end())
    return true;
  size_t width = word.find_first_of("0123456789");
  if (width == std::string_view::npos || !std::ranges::all_of(word.substr(width), isDigit))
    return false;
  constexpr std::array families{"i", "si", "ui", "f", "bf"};
  return std::ranges::find(families, word.substr(0, width)) != families.end();
}

class Styler {
public:
  Styler(std::string_view line, Kind kind) : line(line), kind(kind), lexer(line, syntaxOf(kind)) {}

  std::vector<Token> tokens() {
    std::vector<Token> all;
    for (Lexer::Lexeme lexeme; (lexeme = lexer.next()).kind != Lexer::Kind::End;) {
      Style style = styleOf(lexeme);
      all.push_back({static_cast<int>(lexeme.text.data() - line.data()),
                     static_cast<int>(line.size() - lexer.rest().size()), style});
    }
    return all;
  }

private:
  /// The first word or string of a line that is not a result names the op.
  Style opOr(Style other) { return std::exchange(sawOp, true) ? other : Style::Op; }

  Style styleOf(Lexer::Lexeme lexeme) {
    char first = lexeme.text.front();
    switch (lexeme.kind) {
    case Lexer::Kind::Comment:
      return Style::Comment;
    case Lexer::Kind::String:
      return opOr(Style::String);
    case Lexer::Kind::Name:
      return first == '%' ? Style::Value : first == '!' ? Style::Type : Style::Symbol;
    case Lexer::Kind::Word:
      return styleOfWord(lexeme.text);
    default:
      sawOp |= first == '}' || first == '(';
      return Style::Punctuation;
    }
  }

  Style styleOfWord(std::string_view word) {
    bool isLabel = !sawOp && lexer.rest().starts_with(':');
    if (isLabel || (kind == records::Stage::ASSEMBLY && word.starts_with(".L")))
      return Style::Symbol;
    if (isDigit(word[0]) || word[0] == '$' || word == "true" || word == "false")
      return Style::Number;
    if (kind == records::Stage::ASSEMBLY)
      return opOr(Style::Plain);
    if (!isTypeName(word))
      return opOr(Style::Plain);
    if (lexer.rest().starts_with('<'))
      skipTypeParameters();
    return Style::Type;
  }

  void skipTypeParameters() {
    int depth = 0;
    do {
      std::string_view text = lexer.next().text;
      depth += (text == "<") - (text == ">");
    } while (depth > 0 && !lexer.rest().empty());
  }

  std::string_view line;
  Kind kind;
  Lexer lexer;
  bool sawOp = false;
};

} // namespace

std::vector<Token> tokenize(std::string_view line, Kind kind) {
  return Styler(line, kind).tokens();
}

QColor colorOf(Style style) {
  auto choose = [](QRgb light, QRgb dark) {
    return QColor(Theme::instance().isDark() ? dark : light);
  };
  switch (style) {
  case Style::Op:
    return choose(0x1d4fc4, 0x82b1ff);
  case Style::Value:
    return choose(0x8a3ab0, 0xd0a4f5);
  case Style::Symbol:
    return choose(0xa8326a, 0xf299c2);
  case Style::Type:
    return choose(0x0b7568, 0x66cdbb);
  case Style::Number:
    return choose(0xa3510a, 0xf0b072);
  case Style::String:
    return choose(0x5d6f12, 0xbccb7c);
  case Style::Punctuation:
  case Style::Comment:
    return Theme::colors().dimText;
  case Style::Plain:
    break;
  }
  return Theme::colors().text;
}

} // namespace stairwell
