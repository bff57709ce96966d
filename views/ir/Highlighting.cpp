#include "views/ir/Highlighting.h"

#include "views/frame/Theme.h"

#include <algorithm>
#include <array>

namespace stairwell {
namespace {

using Kind = records::Stage::Kind;

bool isDigit(char c) { return c >= '0' && c <= '9'; }

bool isWordByte(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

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

class Scanner {
public:
  Scanner(std::string_view line, Kind kind) : line(line), kind(kind) {}

  std::vector<Token> scan() {
    std::vector<Token> tokens;
    while (skipWhile([](char c) { return c == ' ' || c == '\t'; }), at < line.size()) {
      int begin = at;
      Style style = next();
      tokens.push_back({begin, static_cast<int>(at), style});
    }
    return tokens;
  }

private:
  void skipWhile(auto predicate) {
    while (at < line.size() && predicate(line[at]))
      ++at;
  }

  bool startsComment() const {
    std::string_view rest = line.substr(at);
    if (kind == records::Stage::LLVM_IR)
      return rest.starts_with(';');
    return rest.starts_with("//") || (kind == records::Stage::ASSEMBLY && rest.starts_with("# "));
  }

  /// The first word or string of a line that is not a result names the op.
  Style opOr(Style other) { return std::exchange(sawOp, true) ? other : Style::Op; }

  Style next() {
    if (startsComment()) {
      at = line.size();
      return Style::Comment;
    }
    size_t begin = at;
    char first = line[at++];
    if (first == '"') {
      while (at < line.size() && line[at] != '"')
        at += line[at] == '\\' ? 2 : 1;
      at = std::min(at + 1, line.size());
      return opOr(Style::String);
    }
    bool hasSigil = std::string_view("%@^#!").find(first) != std::string_view::npos;
    if (!hasSigil && !isWordByte(first)) {
      sawOp |= first == '}' || first == '(';
      return Style::Punctuation;
    }
    skipWhile(isWordByte);
    if (hasSigil)
      return first == '%' ? Style::Value : first == '!' ? Style::Type : Style::Symbol;
    return styleOfWord(line.substr(begin, at - begin));
  }

  Style styleOfWord(std::string_view word) {
    bool isLabel = !sawOp && line.substr(at).starts_with(':');
    if (isLabel || (kind == records::Stage::ASSEMBLY && word.starts_with(".L")))
      return Style::Symbol;
    if (isDigit(word[0]) || word[0] == '$' || word == "true" || word == "false")
      return Style::Number;
    if (kind == records::Stage::ASSEMBLY)
      return opOr(Style::Plain);
    if (!isTypeName(word))
      return opOr(Style::Plain);
    if (line.substr(at).starts_with('<'))
      skipTypeParameters();
    return Style::Type;
  }

  void skipTypeParameters() {
    int depth = 0;
    do {
      depth += (line[at] == '<') - (line[at] == '>' && line[at - 1] != '-');
      ++at;
    } while (depth > 0 && at < line.size());
  }

  std::string_view line;
  Kind kind;
  size_t at = 0;
  bool sawOp = false;
};

} // namespace

std::vector<Token> tokenize(std::string_view line, Kind kind) { return Scanner(line, kind).scan(); }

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
