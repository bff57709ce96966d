#include "compiler_core/import/mlir/Tokens.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

bool continuesName(char character) {
  return isAlnum(character) || character == '_' || character == '.' || character == '$';
}

/// The length of the string at the start of `text`. An unclosed one ends with its line.
size_t stringLength(StringRef text) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"' || text[at] == '\n')
      return at + 1;
    at += text[at] == '\\';
  }
  return text.size();
}

} // namespace

StringRef Tokens::next() {
  while ((rest = rest.drop_while(isSpace)).starts_with("//"))
    rest = rest.substr(rest.find('\n'));
  size_t length = 1;
  if (rest.starts_with("\""))
    length = stringLength(rest);
  else if (rest.starts_with("@\""))
    length += stringLength(rest.drop_front());
  else if (rest.starts_with("->") || rest.starts_with("<=") || rest.starts_with(">="))
    length = 2;
  else if (!rest.empty() && (continuesName(rest[0]) || StringRef("%@^#!").contains(rest[0])))
    while (length < rest.size() && continuesName(rest[length]))
      ++length;
  StringRef token = rest.take_front(length);
  rest = rest.drop_front(token.size());
  return token;
}

void Tokens::skipPast(StringRef token) {
  for (StringRef each = next(); !each.empty() && each != token;)
    each = next();
}

bool hasBody(Tokens tokens) {
  int depth = 0;
  for (StringRef previous, token; !(token = tokens.next()).empty(); previous = token) {
    if (depth == 0 && token == "{" && previous != "attributes")
      return true;
    if (depth == 0 && (token == "}" || token.starts_with("@")))
      return false;
    depth += is_contained({"(", "{", "<"}, token) - is_contained({")", "}", ">"}, token);
  }
  return false;
}

const char *findTooDeepNesting(StringRef text) {
  std::string open;
  Tokens tokens(text);
  for (StringRef token; !(token = tokens.next()).empty();) {
    if (token.size() > 1)
      continue;
    if (StringRef("([{<").contains(token[0]))
      open += token[0];
    else if (token[0] == '>' && open.ends_with('<'))
      open.pop_back();
    else if (StringRef(")]}").contains(token[0])) // A '<' may have been a comparison.
      open.resize(std::max<int64_t>(open.find_last_not_of('<'), 0));
    if (open.size() > deepestNesting)
      return token.data();
  }
  return nullptr;
}

std::pair<unsigned, unsigned> lineAndColumn(StringRef text, const char *character) {
  StringRef before = text.take_front(character - text.data());
  return {1 + before.count('\n'), before.size() - before.rfind('\n')};
}

} // namespace stairwell
