// Custom syntax is free, but nearly all of it follows upstream's habits: types come last, after a
// colon, and those of results after an arrow. Where that leaves a doubt, a type is left unknown.

#include "compiler_core/frontends/foreign/text/Statement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

namespace {

constexpr unsigned longestTypeInTokens = 2000;

/// The number of tokens in the bracket that `tokens` start with; 1 for any other token.
size_t lengthOfGroup(Statement tokens) {
  const bool isAngle = tokens.front().is("<");
  int depth = 0;
  for (auto [index, token] : enumerate(isAngle ? tokens.take_front(longestTypeInTokens) : tokens)) {
    depth += isAngle ? token.is("<") - token.is(">") : token.opens() - token.closes();
    if (depth <= 0)
      return index + 1;
  }
  return isAngle ? 1 : tokens.size();
}

Statement takeGroup(Statement &tokens) {
  Statement group = tokens.take_front(lengthOfGroup(tokens));
  tokens = tokens.drop_front(group.size());
  return group;
}

/// The type that `tokens` start with; empty if they do not.
StringRef typeAt(Statement tokens) {
  if (tokens.empty() || tokens.front().is("loc") ||
      !(tokens.front().isName('!') || isAlpha(tokens.front().text.front())))
    return {};
  const bool hasParameters = tokens.size() > 1 && tokens[1].is("<");
  return textOf(tokens.take_front(1 + (hasParameters ? lengthOfGroup(tokens.drop_front()) : 0)));
}

bool isResultMarker(const SketchToken &token) {
  return token.is("->") || token.is("to") || token.is("into");
}

/// The types of `a, b` or `(a, b)`, up to whatever ends the list.
SmallVector<StringRef> typesAt(Statement tokens) {
  if (!tokens.empty() && tokens.front().is("("))
    tokens = takeGroup(tokens).drop_front();
  SmallVector<StringRef> types;
  for (bool isNext = true; !tokens.empty();) {
    const SketchToken &first = tokens.front();
    if (isResultMarker(first) || first.is(":") || first.is("=") || first.is(")"))
      break;
    if (isNext)
      types.push_back(typeAt(tokens));
    // A result that is tied to an operand: `%0 as T`.
    else if (first.is("as") && types.back().empty())
      types.back() = typeAt(tokens.drop_front());
    isNext = first.is(",");
    (void)takeGroup(tokens);
  }
  return types;
}

StringRef elementOf(StringRef shaped) {
  if (!shaped.starts_with("memref<") && !shaped.starts_with("tensor<"))
    return {};
  StringRef element = shaped.split('<').second.ltrim("0123456789?x");
  element = element.take_until([](char next) { return next == ',' || next == '>'; });
  return element.contains('<') ? StringRef() : element;
}

/// For an op with one result, from the types after its colon.
StringRef soleResultType(StringRef name, ArrayRef<StringRef> types) {
  StringRef verb = name.substr(name.rfind('.') + 1);
  if (types.empty() || name.contains("cmp"))
    return {};
  if (is_contained({"dim", "rank"}, verb))
    return "index";
  if (is_contained({"load", "extract"}, verb) && types.size() == 1 && !name.contains("global"))
    return name.starts_with("tt.") ? StringRef() : elementOf(types.front());
  const bool isLast = verb == "select" || verb == "load" || verb.ends_with("read");
  return isLast || all_equal(types) ? types.back() : StringRef();
}

void findResultTypes(Statement tokens, Sketch::Op &op) {
  Statement afterColon, afterArrow, afterDoubleArrow;
  while (!tokens.empty()) {
    const SketchToken &first = takeGroup(tokens).front();
    if (first.is(":"))
      afterColon = tokens;
    else if (first.is("->") || (isResultMarker(first) && !afterColon.empty()))
      afterArrow = tokens;
    else if (first.is("=") && !tokens.empty() && tokens.front().is(">"))
      afterDoubleArrow = tokens.drop_front();
  }
  SmallVector<StringRef> types = typesAt(afterArrow.empty() ? afterColon : afterArrow);
  if (StringRef last = typeAt(afterDoubleArrow); last.starts_with("!"))
    types.push_back(last);
  else if (op.results.size() == 1 && afterArrow.empty())
    types = {soleResultType(op.name, types)};
  if (types.size() == op.results.size())
    for (auto [result, type] : zip(op.results, types))
      result.type = type;
}

/// An attribute of the same look stands after `=`, or in a list.
bool isLocationAt(Statement tokens, size_t at) {
  return tokens[at].is("loc") && at + 1 < tokens.size() && tokens[at + 1].is("(") &&
         (at == 0 || !is_contained({"=", ",", "[", "<", "("}, tokens[at - 1].text));
}

StringRef valueAt(Statement tokens) {
  Statement rest = tokens;
  while (!rest.empty() && !rest.front().closes() &&
         !is_contained({",", ":", ">", "loc"}, rest.front().text) &&
         (rest.size() == tokens.size() || rest.front().indent < 0) && !rest.front().isName('%'))
    (void)takeGroup(rest);
  return textOf(tokens.drop_back(rest.size()));
}

void findAttributes(Statement tokens, Sketch::Op &op) {
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    // What is in angle brackets is part of a type, but for properties.
    if (tokens[at].is("<") && !tokens[at + 1].is("{"))
      at += lengthOfGroup(tokens.drop_front(at)) - 1;
    if (!tokens[at].is("=") || !isAlpha(tokens[at - 1].text.front()) || at + 1 == tokens.size())
      continue;
    if (StringRef value = valueAt(tokens.drop_front(at + 1)); !value.empty()) {
      op.attributes.emplace_back(tokens[at - 1].text, value);
      while (at + 1 < tokens.size() && tokens[at + 1].text.begin() < value.end())
        ++at;
    }
  }
}

StringRef symbolIn(const SketchToken &token) { return token.text.drop_front().trim('"'); }

void findSymbols(Statement tokens, Sketch::Op &op) {
  for (auto [name, value] : op.attributes)
    if (name == "sym_name")
      op.symbol = value.trim('"');
    else if (name == "sym_visibility")
      op.visibility = value.trim('"');
  const auto *first = find_if(tokens, [](const SketchToken &token) { return token.isName('@'); });
  if (first == tokens.end())
    return;
  Statement before(tokens.begin(), first);
  for (const SketchToken &token : before)
    if (is_contained({"public", "private", "nested"}, token.text))
      op.visibility = token.text;
  if (op.results.empty() && !op.isGeneric &&
      all_of(before, [](const SketchToken &token) { return token.kind == Lexer::Kind::Word; }) &&
      (!op.regions.empty() || !op.visibility.empty() || op.name.ends_with("func") ||
       op.name.ends_with("global"))) {
    op.symbol = symbolIn(*first);
    return;
  }
  while (tokens.end() - first > 3 && first[1].is(":") && first[3].isName('@'))
    first += 3;
  op.reference = symbolIn(*first);
}

/// Constants have their value after their name.
void findLiteral(Statement tokens, Sketch::Op &op) {
  if (op.results.size() != 1 || !op.uses.empty() || !op.attributes.empty() || op.isGeneric)
    return;
  if (!tokens.empty() && tokens.front().is("("))
    tokens = tokens.drop_front();
  if (StringRef value = valueAt(tokens); !value.empty())
    op.attributes.emplace_back("value", value);
}

} // namespace

StringRef textOf(Statement tokens) {
  return tokens.empty() ? StringRef()
                        : StringRef(tokens.front().text.begin(),
                                    tokens.back().text.end() - tokens.front().text.begin());
}

void readStatement(Statement tokens, Sketch::Op &op, Sketch &sketch) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    Statement rest = tokens.drop_front(at + 1);
    if (isLocationAt(tokens, at)) {
      const size_t length = 1 + lengthOfGroup(rest);
      sketch.locations.push_back(textOf(tokens.slice(at, length)));
      if (at + length == tokens.size()) {
        op.location = sketch.locations.back();
        tokens = tokens.take_front(at);
      }
      at += length - 1;
    } else if (tokens[at].isName('^')) {
      op.successors.push_back(tokens[at].text);
    } else if (tokens[at].isName('%')) {
      Sketch::Use &use = op.uses.emplace_back(Sketch::Use{.name = tokens[at].text});
      if (rest.empty())
        continue;
      if (rest.front().isName('#'))
        rest.front().text.drop_front().getAsInteger(10, use.result);
      else if (rest.front().is(":"))
        use.type = typeAt(rest.drop_front());
      use.isBound = rest.size() > 1 && rest[0].is("=") && !rest[1].is(">") && !rest[1].is("=");
    }
  }
  if (!op.results.empty())
    findResultTypes(tokens, op);
  findAttributes(tokens, op);
  findSymbols(tokens, op);
  findLiteral(tokens, op);
}

void readBlockHead(Statement tokens, Sketch::Block &block, Sketch &sketch) {
  Sketch::Op head;
  readStatement(tokens, head, sketch);
  for (const Sketch::Use &argument : head.uses)
    block.arguments.push_back({argument.name, argument.type});
}

} // namespace stairwell
