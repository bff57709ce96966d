#include "compiler_core/frontends/foreign/dumps/PrintedOp.h"

#include "compiler_core/support/ir/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr size_t indentStep = 2;

/// Aliases that use aliases could otherwise grow without bound.
constexpr size_t longestInlinedAlias = 4096;

StringRef takeLine(StringRef &text) {
  auto [line, rest] = text.split('\n');
  text = rest;
  return line.rtrim("\r ");
}

/// The name of the op that a line starts; empty for any other line.
StringRef opName(StringRef line) {
  StringRef name = Tokens(line).next();
  StringRef rest = line.drop_front(name.size());
  if (name.data() != line.data() || !(rest.starts_with(" ") || rest.starts_with("(")))
    return "";
  name = name.trim('"');
  name.consume_front("builtin.");
  bool isName = name == "module" || name == "func" ||
                (name.contains('.') && isLower(name.front()) && !name.ends_with("."));
  return isName && (line.ends_with("{") || line.contains('@') || line.contains("sym_name")) ? name
                                                                                            : "";
}

StringRef symbolOf(StringRef line) {
  if (line.starts_with("\""))
    return line.split("sym_name = \"").second.split('"').first;
  Tokens tokens(line);
  for (StringRef token; !(token = tokens.next()).empty() && token != "{";)
    if (token.consume_front("@"))
      return token.trim('"');
  return "";
}

bool isAlias(StringRef line) {
  return (line.starts_with("#") || line.starts_with("!")) &&
         line.drop_front(Tokens(line).next().size()).starts_with(" = ");
}

bool closesOp(StringRef line) { return line.starts_with("}") && !line.ends_with("{"); }

/// The lines of a dump's op and aliases.
struct DumpLines {
  explicit DumpLines(StringRef dump) {
    enum { Ahead, Inside, Behind } place = Ahead;
    while (!dump.empty()) {
      StringRef line = takeLine(dump);
      if (place == Inside) {
        if (!line.empty() && StringRef(" }^").contains(line.front()))
          op.push_back(line);
        place = closesOp(line) ? Behind : Inside;
      } else if (isAlias(line)) {
        (place == Ahead ? aliasesAhead : aliasesBehind).push_back(line);
      } else if (place == Ahead && !opName(line).empty()) {
        op.push_back(line);
        place = line.ends_with("{") ? Inside : Behind;
      }
    }
  }

  void inlineAliases(StringSaver &saver) {
    StringMap<StringRef> values;
    auto expand = [&](StringRef line) {
      std::string expanded;
      const char *copied = line.begin();
      for (size_t at = 0; (at = line.find_first_of("#!\"", at)) != StringRef::npos;) {
        StringRef token = Tokens(line.drop_front(at)).next();
        at += token.size();
        if (auto value = values.find(token); value != values.end()) {
          expanded.append(copied, token.begin()).append(value->second);
          copied = token.end();
        }
      }
      return expanded.empty() ? line : saver.save(expanded.append(copied, line.end()));
    };
    for (std::vector<StringRef> *aliases : {&aliasesAhead, &aliasesBehind})
      erase_if(*aliases, [&](StringRef line) {
        auto [name, value] = line.split(" = ");
        value = expand(value);
        // The use of a location, loc(#loc3), has its own `loc`.
        if (value.consume_front("loc("))
          value.consume_back(")");
        return value.size() <= longestInlinedAlias && values.try_emplace(name, value).second;
      });
    if (!values.empty())
      for (StringRef &line : op)
        line = expand(line);
  }

  std::vector<StringRef> aliasesAhead;
  std::vector<StringRef> op;
  std::vector<StringRef> aliasesBehind;
};

StringRef withoutIndent(StringRef line, size_t indent) {
  return line.drop_front(std::min(indent, line.find_first_not_of(' ')));
}

/// Takes the op whose first line is the first of `lines`, and appends its lines to `op`.
void takeOp(ArrayRef<StringRef> &lines, size_t indent, PrintedOp &op) {
  StringRef first = withoutIndent(lines.consume_front(), indent);
  op.name = opName(first);
  op.symbol = symbolOf(first);
  // Whether a module has its prefix depends on where it was printed.
  first.consume_front("builtin.");
  op.lines.push_back(first);
  bool holdsOps = !op.isFunction() && indent < deepestNesting;
  for (bool open = first.ends_with("{"); open && !lines.empty();) {
    StringRef line = withoutIndent(lines.front(), indent);
    if (holdsOps && line.starts_with("  ")) {
      StringRef inner = line.drop_front(indentStep);
      StringRef name = opName(inner);
      if (!name.empty() && (op.isModule() || name == "module" || !symbolOf(inner).empty())) {
        op.positions.push_back(op.lines.size());
        takeOp(lines, indent + indentStep, op.nested.emplace_back());
        continue;
      }
    }
    op.lines.push_back(line);
    lines.consume_front();
    open = !closesOp(line);
  }
}

} // namespace

std::optional<PrintedOp> PrintedOp::parse(StringRef dump, bool inlineAliases) {
  auto storage = std::make_shared<BumpPtrAllocator>();
  StringSaver saver(*storage);
  DumpLines lines(saver.save(dump));
  if (lines.op.empty())
    return std::nullopt;
  if (inlineAliases)
    lines.inlineAliases(saver);
  PrintedOp op{.lines = std::move(lines.aliasesAhead), .storage = storage};
  ArrayRef<StringRef> rest = lines.op;
  takeOp(rest, 0, op);
  append_range(op.lines, lines.aliasesBehind);
  return op;
}

PrintedOp PrintedOp::headOf(StringRef dump) {
  while (!dump.empty())
    if (StringRef line = takeLine(dump); !opName(line).empty())
      return {.name = opName(line), .symbol = symbolOf(line)};
  return {.name = "module"};
}

std::string PrintedOp::key() const {
  // Ops of one name, such as the variants of IREE's executables, differ in what they hold.
  if (!symbol.empty())
    return nested.empty() ? symbol.str() : (symbol + "/" + nested.front().symbol).str();
  for (const PrintedOp &op : nested)
    if (op.isFunction() && op.lines.size() > 1)
      return ("/" + op.symbol).str();
  // What is left, such as an initializer, is known by the last symbol that it uses.
  for (StringRef line : reverse(lines))
    if (size_t at = line.find('@'); at != StringRef::npos)
      return (name + Tokens(line.drop_front(at)).next()).str();
  return name.str();
}

void PrintedOp::print(std::string &text, size_t indent) const {
  size_t next = 0;
  for (size_t position = 0; position <= lines.size(); ++position) {
    for (; next < nested.size() && positions[next] == position; ++next)
      nested[next].print(text, lines.empty() ? indent : indent + indentStep);
    if (position < lines.size())
      text.append(indent, ' ').append(lines[position]).push_back('\n');
  }
}

bool PrintedOp::sameText(const PrintedOp &other) const {
  return lines == other.lines && positions == other.positions &&
         std::ranges::equal(nested, other.nested, &PrintedOp::sameText);
}

} // namespace stairwell
