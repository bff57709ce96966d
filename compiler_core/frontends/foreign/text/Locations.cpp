#include "compiler_core/frontends/foreign/text/Locations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <set>

using namespace llvm;

namespace stairwell {

namespace {

/// Skips to just before the comma or the bracket that ends what `tokens` are in.
void skipToEnd(Tokens &tokens) {
  int depth = 0;
  for (StringRef next; !(next = tokens.peek()).empty(); tokens.next()) {
    const bool closes = is_contained({")", "]", ">", "}"}, next);
    if (depth == 0 && (closes || next == ","))
      return;
    depth += is_contained({"(", "[", "<", "{"}, next) - closes;
  }
}

void addAliasesIn(StringRef text, const Sketch &sketch, StringSet<> &used) {
  for (SmallVector<StringRef> pending{text}; !pending.empty();) {
    StringRef rest = pending.pop_back_val();
    for (size_t at = 0; (at = rest.find("#loc")) != StringRef::npos; rest = rest.substr(at + 1))
      if (StringRef name = Tokens(rest.substr(at)).next(); used.insert(name).second)
        pending.push_back(sketch.aliases.lookup(name));
  }
}

} // namespace

LocationReader::Places LocationReader::readAlias(StringRef alias, size_t depth) {
  // The first entry is what an alias that uses itself sees.
  if (auto [entry, isNew] = known.try_emplace(alias); !isNew)
    return entry->second;
  Tokens value(sketch.aliases.lookup(alias));
  Places places = read(value, depth + 1);
  return known[alias] = places;
}

LocationReader::Places LocationReader::read(Tokens &tokens, size_t depth) {
  StringRef first = tokens.next();
  if (depth > deepestNesting)
    return {};
  auto readInBrackets = [&] {
    tokens.next();
    Places places = read(tokens, depth + 1);
    skipToEnd(tokens);
    tokens.next();
    return places;
  };
  if (first.starts_with("#"))
    return readAlias(first, depth);
  if (first == "loc" || first == "callsite")
    return readInBrackets();
  if (first == "fused") {
    if (tokens.peek() == "<")
      readInBrackets();
    std::set<SourcePlace> seen;
    Places places;
    for (tokens.next(); !tokens.peek().empty();) {
      for (const SourcePlace &place : read(tokens, depth + 1))
        if (seen.insert(place).second)
          places.push_back(place);
      skipToEnd(tokens);
      if (tokens.next() != ",")
        break;
    }
    return places;
  }
  if (!first.starts_with("\""))
    return {};
  if (tokens.peek() != ":") {
    Places places = tokens.peek() == "(" ? readInBrackets() : Places();
    places.resize(std::max<size_t>(places.size(), 1));
    for (SourcePlace &place : places)
      place.name = first.trim('"');
    return places;
  }
  SourcePlace place{.file = first.trim('"')};
  for (int32_t *number : {&place.line, &place.column})
    if (tokens.peek() == ":" && !tokens.next().empty())
      tokens.next().getAsInteger(10, *number);
  return {place};
}

SmallVector<SourcePlace, 1> LocationReader::placesIn(StringRef location) {
  Tokens tokens(location);
  return read(tokens, 0);
}

std::string withoutLocations(StringRef text, const Sketch &sketch,
                             std::vector<int32_t> *keptLines) {
  std::vector<StringRef> cuts = sketch.locations;
  append_range(cuts, sketch.locationAliases);
  sort(cuts, [](StringRef a, StringRef b) { return a.data() < b.data(); });
  auto before = [](const char *from, StringRef cut) {
    return StringRef(from, std::max(from, cut.begin()) - from);
  };

  // A location can also be an attribute.
  StringSet<> used;
  const char *copied = text.begin();
  for (StringRef cut : cuts) {
    addAliasesIn(before(copied, cut), sketch, used);
    copied = std::max(copied, cut.end());
  }
  addAliasesIn(text.drop_front(copied - text.begin()), sketch, used);

  std::string result;
  result.reserve(text.size());
  int32_t line = 0;
  auto keep = [&](StringRef part) {
    result += part;
    for (size_t count = keptLines ? part.count('\n') : 0; count > 0; --count)
      keptLines->push_back(line++);
  };
  copied = text.begin();
  for (StringRef cut : cuts) {
    const bool isAlias = cut.starts_with("#");
    if (cut.begin() < copied || (isAlias && used.contains(Tokens(cut).next())))
      continue;
    keep(before(copied, cut).rtrim(' '));
    keep(std::string(cut.count('\n'), '\n'));
    copied = cut.end();
    if (isAlias && keptLines && copied < text.end() && *copied == '\n') {
      keptLines->push_back(line);
      ++copied;
    }
  }
  keep(text.drop_front(copied - text.begin()));
  if (keptLines)
    keptLines->push_back(line);
  return result;
}

} // namespace stairwell
