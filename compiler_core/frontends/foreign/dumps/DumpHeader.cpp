#include "compiler_core/frontends/foreign/dumps/DumpHeader.h"

#include "compiler_core/support/Colours.h"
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

/// Such as "After LICMPass on loop %x in function f ***", or "After Name (flag) ***:".
std::optional<DumpHeader> parseLlvmTitle(StringRef title) {
  DumpHeader header{.before = title.consume_front("Before "), .isLlvm = true};
  title = title.rsplit(" ***").first;
  if (title == "At Start")
    return header;
  if (!header.before && !title.consume_front("After "))
    return std::nullopt;
  header.isOmitted = title.consume_back(" omitted because no change") ||
                     title.consume_back(" filtered out") || title.consume_back(" (invalidated)");
  auto [pass, unit] = title.ends_with(")") && !title.contains(" on (")
                          ? std::pair(title, StringRef())
                          : title.rsplit(" on ");
  header.pass =
      pass.ends_with(")") ? pass.rsplit(" (").second.drop_back().str() : flagOfClass(pass);
  if (unit.starts_with("loop "))
    header.scope = ("loop @" + unit.rsplit(" in function ").second).str();
  else if (!unit.empty() && unit != "[module]")
    header.scope = ("define @" + unit.trim("()")).str();
  return header;
}

/// MLIR of 2020 had headers like those of LLVM's older passes.
bool isOfLlvm(StringRef opening, StringRef title, StringRef following) {
  following = following.ltrim();
  return opening.ends_with("; ***") || opening.ends_with("# ***") ||
         (!opening.contains("//") &&
          (title.contains(" on ") || title.starts_with("At Start") || following.starts_with(";") ||
           following.starts_with("define ")));
}

} // namespace

std::optional<DumpHeader> findDumpHeader(StringRef text) {
  constexpr StringLiteral marker = " IR Dump ";
  // A rare letter is found fastest.
  constexpr size_t rare = 4;
  for (size_t at = rare; (at = text.find(marker[rare], at)) != StringRef::npos;) {
    if (!text.substr(at++ - rare).starts_with(marker))
      continue;
    StringRef line = text.slice(text.rfind('\n', at) + 1, text.find('\n', at));
    at = line.end() - text.begin();
    const std::string plain = withoutColours(line);
    auto [opening, title] = StringRef(plain).split(marker);
    const bool isLlvm = isOfLlvm(opening, title, text.substr(at));
    if (!opening.consume_back("// -----//") && !opening.consume_back("// ***") &&
        !opening.consume_back("***"))
      continue;
    // Other output may be in front of it, but a comment that quotes a header is none.
    if (opening.contains("//"))
      continue;
    if (std::optional<DumpHeader> header = isLlvm ? parseLlvmTitle(title) : parseTitle(title)) {
      header->line = line;
      return header;
    }
  }
  return std::nullopt;
}

} // namespace stairwell
