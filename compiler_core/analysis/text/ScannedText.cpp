// Printers reuse a name in sibling regions, so names are resolved with a stack of scopes: a line
// that ends in `{` opens one and a line that starts with `}` closes one. A name that is new on an
// opening line belongs inside, as a loop's variable does, unless it is one of the line's results.
// An entity is defined where it first occurs, unless a later occurrence is in a defining position,
// as after a forward branch.

#include "compiler_core/analysis/text/ScannedText.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

bool isNameCharacter(char character) {
  return isAlnum(character) || character == '_' || character == '.' || character == '$';
}

/// The position after the string that opens at `quote`.
size_t endOfString(StringRef line, size_t quote) {
  size_t at = quote + 1;
  while (at < line.size() && line[at] != '"')
    at += line[at] == '\\' ? 2 : 1;
  return std::min(at + 1, line.size());
}

} // namespace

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
  auto startsName = [&](size_t at) {
    char first = line[at];
    if (syntax == Syntax::Assembly)
      return first == '.' && line.substr(at).starts_with(".L");
    return first == '%' || first == '^' || first == '@' || first == '#' ||
           (first == '!' && syntax == Syntax::LlvmIr);
  };
  for (size_t at = 0; at < line.size();) {
    if (line[at] == '"') {
      at = endOfString(line, at);
      continue;
    }
    if (!startsName(at)) {
      ++at;
      continue;
    }
    size_t end = at + 1;
    while (end < line.size() && isNameCharacter(line[end]))
      ++end;
    // `%c-1` and `%c-1_i32` name constants.
    if (line.slice(at, end + 1) == "%c-")
      for (++end; end < line.size() && isNameCharacter(line[end]);)
        ++end;
    // `#arith.fastmath` is no alias, and `#1` in `%0#1` is a result's number.
    bool isAttribute = line[at] == '#' && (line.slice(at, end).contains('.') ||
                                           (at > 0 && isNameCharacter(line[at - 1])));
    if (end > at + 1 && !isAttribute)
      allNames.push_back({index, static_cast<int32_t>(at), static_cast<int32_t>(end), -1});
    at = end;
  }
}

bool ScannedText::definesByPosition(const Name &name) const {
  StringRef line = lines[name.line];
  StringRef before = line.take_front(name.begin).ltrim();
  if (before.empty())
    return true;
  if (line[name.begin] == '@') {
    StringRef op = opName(name.line);
    return !before.contains('@') &&
           (op.ends_with("func") || op.ends_with(".global") || op == "define" || op == "declare");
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
  StringRef name = line.take_while(isNameCharacter);
  bool isLabel = line.drop_front(name.size()).starts_with(":");
  return isLabel ? "" : name;
}

} // namespace stairwell
