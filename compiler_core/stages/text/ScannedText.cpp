// Printers reuse a name in sibling regions, so names are resolved with a stack of scopes: a line
// that ends in `{` opens one and a line that starts with `}` closes one. A name that is new on an
// opening line belongs inside, as a loop's variable does, unless it is one of the line's results.
// An entity is defined where it first occurs, unless a later occurrence is in a defining position,
// as after a forward branch.

#include "compiler_core/stages/text/ScannedText.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {

std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    auto [line, rest] = text.split('\n');
    line.consume_back("\r");
    lines.push_back(line);
    text = rest;
  }
  return lines;
}

ScannedText::ScannedText(StringRef text, Syntax syntax) : syntax(syntax), lines(splitLines(text)) {
  for (int32_t line = 0; line < lineCount(); ++line) {
    firstNames.push_back(allNames.size());
    findNames(line);
  }
  firstNames.push_back(allNames.size());
  resolveNames();
}

void ScannedText::findNames(int32_t index) {
  StringRef line = lines[index];
  const char *endOfLast = nullptr;
  for (Lexer lexer(line, syntax); !lexer.rest().empty();) {
    auto [kind, lexeme] = lexer.next();
    StringRef text = lexeme;
    // A comment may list a block's predecessors.
    if (kind == Lexer::Kind::Comment)
      lexer = Lexer(text.drop_front(), syntax);
    bool isName = false;
    if (syntax == Syntax::Assembly) {
      text.consume_front("$");
      isName = kind == Lexer::Kind::Word && text.starts_with(".L");
    } else if (kind == Lexer::Kind::Name && text.size() > 1) {
      // `#arith.fastmath` is no alias, and `#1` in `%0#1` is a result's number.
      isName = text[0] == '#'   ? !text.contains('.') && text.begin() != endOfLast
               : text[0] == '!' ? syntax == Syntax::LlvmIr
                                : true;
    }
    if (isName)
      allNames.push_back({index, static_cast<int32_t>(text.begin() - line.begin()),
                          static_cast<int32_t>(text.end() - line.begin()), -1});
    endOfLast = kind == Lexer::Kind::Punctuation ? nullptr : text.end();
  }
}

bool ScannedText::definesByPosition(const Name &name) const {
  StringRef line = lines[name.line];
  StringRef before = line.take_front(name.begin).ltrim();
  if (before.empty())
    return true;
  if (line[name.begin] == '@') {
    StringRef op = opName(name.line);
    StringRef lastWord = before.rtrim().substr(before.rtrim().rfind(' ') + 1);
    return !before.contains('@') &&
           (op.ends_with("func") || op.ends_with(".global") || op == "define" || op == "declare" ||
            op.ends_with("module") || is_contained({"public", "private", "nested"}, lastWord));
  }
  return before.front() == '^' || (before.front() == '%' && !before.contains('='));
}

void ScannedText::resolveNames() {
  DenseMap<StringRef, int32_t> visible;
  std::vector<SmallVector<StringRef, 0>> scopes(1);
  std::vector<bool> isSettled;
  for (int32_t line = 0; line < lineCount(); ++line) {
    StringRef trimmed = lines[line].trim();
    if (trimmed.starts_with("}") && scopes.size() > 1) {
      for (StringRef spelled : scopes.back())
        visible.erase(spelled);
      scopes.pop_back();
    }
    size_t outer = scopes.size() - 1;
    if (trimmed.ends_with("{"))
      scopes.emplace_back();

    for (int32_t index = firstNames[line]; index < firstNames[line + 1]; ++index) {
      Name &name = allNames[index];
      StringRef spelled = spelling(name);
      bool defines = definesByPosition(name);
      auto [entry, isNew] = visible.try_emplace(spelled, entityCount());
      name.entity = entry->second;
      if (isNew) {
        definitions.push_back(index);
        isSettled.push_back(defines);
        if (spelled.front() == '%' || spelled.front() == '^')
          (defines ? scopes[outer] : scopes.back()).push_back(spelled);
      } else if (defines && !isSettled[name.entity]) {
        definitions[name.entity] = index;
        isSettled[name.entity] = true;
      }
    }
  }
}

StringRef ScannedText::opName(int32_t index) const {
  StringRef line = lines[index].ltrim();
  if (line.starts_with("%"))
    line = line.split("= ").second;
  line.consume_front("\"");
  if (line.empty() || !isAlpha(line.front()))
    return "";
  StringRef name = Lexer(line, syntax).next().text;
  bool isLabel = line.drop_front(name.size()).starts_with(":");
  return isLabel ? "" : name;
}

} // namespace stairwell
