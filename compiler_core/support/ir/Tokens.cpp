#include "compiler_core/support/ir/Tokens.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {

StringRef Tokens::next() {
  Lexer::Lexeme lexeme = lexer.next();
  while (lexeme.kind == Lexer::Kind::Comment)
    lexeme = lexer.next();
  return lexeme.text;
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
