#include "compiler_core/stages/text/StagePrinter.h"

#include "compiler_core/stages/text/ScannedText.h"

#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/UnknownOps.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

size_t indentOf(StringRef line) { return line.find_first_not_of(" \t"); }

/// For each line, the last line of the brace-delimited regions that start on it.
std::vector<int32_t> findRegionEnds(ArrayRef<StringRef> lines) {
  std::vector<int32_t> ends(lines.size());
  std::vector<int32_t> open;
  for (auto [index, line] : llvm::enumerate(lines)) {
    ends[index] = index;
    int32_t owner = index;
    // `} else {` goes on with the same op, and so does a region that starts on its own line.
    if (line.ltrim().starts_with("}") && !open.empty()) {
      owner = open.back();
      ends[owner] = index;
      open.pop_back();
    } else if (index > 0 && indentOf(line) > indentOf(lines[index - 1]) &&
               !lines[index - 1].ends_with("{") && !lines[index - 1].ltrim().starts_with("^")) {
      owner = index - 1;
    }
    if (line.rtrim().ends_with("{"))
      open.push_back(owner);
  }
  return ends;
}

records::StageText withText(std::string text) {
  if (!text.empty() && text.back() != '\n')
    text += '\n';
  records::StageText record;
  record.set_text(std::move(text));
  return record;
}

void addFunction(records::StageText &record, StringRef name, int32_t first, int32_t last) {
  records::StageText::Function &function = *record.add_functions();
  function.set_name(validUtf8(name));
  function.set_first_line(first);
  function.set_last_line(last);
}

} // namespace

OpPrintingFlags stagePrintingFlags() {
  return OpPrintingFlags().assumeVerified().elideLargeResourceString(0);
}

records::StageText printStage(const OpIds &ids) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  AsmState::LocationMap places;
  AsmState state(ids.module(), stagePrintingFlags(), &places);
  ids.module()->print(stream, state);
  // The section for weights is printed even when they are all left out.
  StringRef wanted = StringRef(text).rtrim();
  wanted.consume_back("{-#\n\n#-}");
  text.resize(wanted.rtrim().size());
  const std::vector<int32_t> ends = findRegionEnds(splitLines(text));
  auto lines = llvm::map_to_vector<0>(ids.ops(), [&](Operation *op) {
    const int32_t first = static_cast<int32_t>(places.lookup(op).first) - 1;
    return first < 0 || first >= std::ssize(ends) ? std::pair(-1, -1)
                                                  : std::pair(first, ends[first]);
  });
  return indexText(std::move(text), ids, lines);
}

records::StageText indexText(std::string text, const OpIds &ids,
                             ArrayRef<std::pair<int32_t, int32_t>> lines) {
  records::StageText record = withText(std::move(text));
  record.mutable_line_ops()->Resize(StringRef(record.text()).count('\n'), -1);
  // In pre-order, so an op takes its lines from the ops around it.
  for (auto [id, op, range] : llvm::enumerate(ids.ops(), lines)) {
    auto [first, last] = range.second < record.line_ops_size() ? range : std::pair(-1, -1);
    record.add_first_lines(first);
    record.add_last_lines(last);
    if (first < 0)
      continue;
    std::fill_n(record.mutable_line_ops()->begin() + first, last - first + 1, id);
    if (op->hasTrait<OpTrait::ConstantLike>() || looksLikeConstant(op) ||
        op->getName().getStringRef().ends_with(".global"))
      record.add_constant_lines(first);
    if (auto function = dyn_cast<FunctionOpInterface>(op); function && !function.isExternal())
      addFunction(record, function.getName(), first, last);
    else if (looksLikeFunction(op))
      addFunction(record, op->getAttrOfType<StringAttr>("sym_name"), first, last);
  }
  return record;
}

records::StageText indexLines(std::string text) {
  records::StageText record = withText(std::move(text));
  std::vector<StringRef> lines = splitLines(record.text());
  std::vector<int32_t> ends = findRegionEnds(lines);
  for (auto [index, line] : llvm::enumerate(lines)) {
    record.add_line_ops(index);
    record.add_first_lines(index);
    record.add_last_lines(ends[index]);
    StringRef start = line.ltrim();
    if (start.starts_with("define ") || start.split(' ').first.ends_with("func")) {
      StringRef name = start.split('@').second.split('(').first.trim("\" {");
      addFunction(record, name, index, ends[index]);
    } else if (start.consume_front(".type") && start.consume_back("@function")) {
      addFunction(record, start.trim(" \t,\""), index, index);
    } else if (start.consume_front("# Machine code for function ")) {
      addFunction(record, start.split(':').first, index, lines.size() - 1);
    } else if ((start.starts_with(".Lfunc_end") || start.starts_with("# End machine code")) &&
               !record.functions().empty()) {
      record.mutable_functions()->rbegin()->set_last_line(index);
    }
  }
  return record;
}

} // namespace stairwell
