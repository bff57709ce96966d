#include "compiler_core/queries/TextSearch.h"

#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/queries/graph/NodeText.h"
#include "mlir/IR/AsmState.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace stairwell {
namespace {

records::Span makeSpan(int32_t line, int32_t begin, int32_t end) {
  records::Span span;
  span.set_line(line);
  span.set_begin(begin);
  span.set_end(end);
  return span;
}

} // namespace

records::Symbol findSymbol(const ScannedText &text, int32_t line, int32_t column) {
  records::Symbol symbol;
  if (line < 0 || line >= text.lineCount())
    return symbol;
  ArrayRef<ScannedText::Name> names = text.namesIn(line);
  const auto *found = llvm::find_if(
      names, [&](const auto &name) { return name.begin <= column && column <= name.end; });
  if (found == names.end())
    return symbol;
  symbol.set_name(text.spelling(*found).str());
  for (const ScannedText::Name &name : text.names())
    if (name.entity == found->entity)
      *(text.isDefinition(name) ? symbol.mutable_definition() : symbol.add_uses()) =
          makeSpan(name.line, name.begin, name.end);
  return symbol;
}

std::string typeOfValue(Operation *op, StringRef name, AsmState &state) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(values, block.getArguments());
  std::string types;
  llvm::raw_string_ostream stream(types);
  llvm::ListSeparator comma;
  for (Value value : values) {
    std::string printed;
    llvm::raw_string_ostream printer(printed);
    value.printAsOperand(printer, state);
    // The results `%0#0` and `%0#1` share a name.
    if (StringRef(printed).split('#').first != name)
      continue;
    stream << comma << value.getType();
    if (isa<BlockArgument>(value))
      break;
  }
  return types;
}

std::string typeInText(StringRef text, const records::Symbol &value) {
  const char *name =
      splitLines(text)[value.definition().line()].data() + value.definition().begin();
  SmallVector<StringRef> types;
  auto note = [&](const auto &values) {
    for (const auto &each : values)
      if (each.name.data() == name && !each.type.empty())
        types.push_back(each.type);
  };
  for (const Sketch::Op &op : Sketch::of(text).ops) {
    note(op.results);
    note(op.uses);
    for (const Sketch::Region &region : op.regions)
      for (const Sketch::Block &block : region)
        note(block.arguments);
  }
  return validText(llvm::join(types, ", "));
}

llvm::Expected<records::Matches> findMatches(StringRef text, const records::FindRequest &request) {
  llvm::Regex expression(request.pattern(),
                         request.match_case() ? llvm::Regex::NoFlags : llvm::Regex::IgnoreCase);
  if (std::string why; request.regular_expression() && !expression.isValid(why))
    return llvm::createStringError("'" + request.pattern() +
                                   "' is not a regular expression: " + why);
  auto matchIn = [&](StringRef line) -> StringRef {
    if (SmallVector<StringRef, 4> groups; request.regular_expression())
      return expression.match(line, &groups) ? groups.front() : "";
    size_t at = request.match_case() ? line.find(request.pattern())
                                     : line.find_insensitive(request.pattern());
    return line.substr(at, request.pattern().size());
  };

  records::Matches matches;
  for (auto [index, line] : llvm::enumerate(splitLines(text))) {
    StringRef match = matchIn(line);
    if (match.empty())
      continue;
    if (matches.count() == 0) {
      *matches.mutable_first() =
          makeSpan(index, match.begin() - line.begin(), match.end() - line.begin());
      matches.set_first_text(line.str());
    }
    matches.set_count(matches.count() + 1);
  }
  return matches;
}

} // namespace stairwell
