#include "compiler_core/frontends/foreign/DumpHeader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace stairwell {
namespace {

std::string flagOfClass(StringRef name) {
  name = name.split('<').first;
  name = name.substr(name.rfind(':') + 1);
  if (name != "Pass")
    name.consume_back("Pass");
  std::string flag = convertToSnakeFromCamelCase(StringSwitch<StringRef>(name)
                                                     .Case("Canonicalizer", "canonicalize")
                                                     .Case("Inliner", "inline")
                                                     .Default(name));
  std::ranges::replace(flag, '_', '-');
  return flag;
}

/// `title` is what follows "IR Dump ".
std::optional<DumpHeader> parseTitle(StringRef title) {
  DumpHeader header{.before = title.consume_front("Before ")};
  if (!header.before && !title.consume_front("After "))
    return std::nullopt;

  auto [pass, scope] = title.split(" ('");
  StringRef symbol = scope.split("operation: ").second.rsplit(')').first;
  if (!symbol.empty())
    header.scope = (scope.split('\'').first + " " + symbol).str();

  pass = pass.split(" ***").first.split(" //-----").first.trim();
  header.failed = pass.contains(" Failed");
  if (size_t open = pass.find('{'), close = pass.rfind('}');
      open < close && close != StringRef::npos)
    header.options = pass.slice(open + 1, close).trim().str();
  if (pass.ends_with(")") && pass.contains(" (") && !pass.ends_with(" ()"))
    header.pass = pass.rsplit(" (").second.drop_back().split('{').first.str();
  else if (pass.contains(": "))
    header.pass = pass.split(": ").second.split('{').first.trim().str();
  else
    header.pass = flagOfClass(pass.split(" Failed").first.split(" ()").first);
  return header;
}

} // namespace

std::optional<DumpHeader> findDumpHeader(StringRef text) {
  constexpr StringLiteral marker = " IR Dump ";
  for (size_t at = 0; (at = text.find(marker, at)) != StringRef::npos;) {
    StringRef line = text.slice(text.rfind('\n', at) + 1, text.find('\n', at));
    at = line.end() - text.begin();
    auto [opening, title] = line.split(marker);
    if (!opening.consume_back("// -----//") && !opening.consume_back("// ***") &&
        !opening.consume_back("***"))
      continue;
    // Other output may be in front of it, but a comment that quotes a header is none.
    if (opening.contains("//"))
      continue;
    if (std::optional<DumpHeader> header = parseTitle(title)) {
      header->line = line;
      return header;
    }
  }
  return std::nullopt;
}

} // namespace stairwell
