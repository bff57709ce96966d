#include "compiler_core/tensors/ValueGrid.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/TensorSize.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr StringLiteral noBreakSpace = "\u00A0";

/// `lists` runs from the first bracket to the last.
Expected<ValueGrid> splitLists(StringRef text, StringRef lists) {
  ValueGrid grid;
  SmallVector<int64_t> openLengths;
  std::optional<size_t> valueDepth;
  for (StringRef rest = lists; !(rest = rest.ltrim(" \t\r\n,")).empty();) {
    auto uneven = [&] {
      return badInput("line {0}: the brackets do not pair up into lists of equal length",
                      lineOf(text, rest));
    };
    if (!openLengths.empty() && !rest.starts_with("]"))
      ++openLengths.back();
    else if (openLengths.empty() && !grid.shape.empty())
      return uneven();

    if (rest.consume_front("[")) {
      openLengths.push_back(0);
      if (openLengths.size() > largestTensorRank)
        return badInput("the lists are nested more than {0} deep", largestTensorRank);
      grid.shape.resize(std::max(grid.shape.size(), openLengths.size()), -1);
    } else if (rest.consume_front("]")) {
      int64_t &length = grid.shape[openLengths.size() - 1];
      if (length >= 0 && length != openLengths.back())
        return uneven();
      length = openLengths.pop_back_val();
    } else {
      if (valueDepth.value_or(grid.shape.size()) != openLengths.size())
        return uneven();
      valueDepth = openLengths.size();
      grid.values.push_back(rest.substr(0, rest.find_first_of(" \t\r\n,[]")));
      rest = rest.drop_front(grid.values.back().size());
    }
  }
  if (!openLengths.empty() || valueDepth.value_or(grid.shape.size()) != grid.shape.size())
    return badInput("the brackets do not pair up into lists of equal length");
  return grid;
}

StringRef trimCell(StringRef cell) {
  do
    cell = cell.trim(" \t\"'");
  while (cell.consume_front(noBreakSpace) || cell.consume_back(noBreakSpace));
  return cell;
}

/// Whether the first thing in a line or cell is meant as a value, though it may be a wrong one.
bool startsWithValue(StringRef text) {
  text = trimCell(text.ltrim(" \t,;\"'"));
  text.consume_front("\u2212");
  std::string word = text.ltrim("+-.(").take_while(isAlnum).lower();
  return (!word.empty() && isDigit(word.front())) ||
         is_contained({"nan", "inf", "infinity", "true", "false"}, word);
}

/// The cells of a line, without the empty ones at its end.
SmallVector<StringRef> splitCells(StringRef line, char separator) {
  SmallVector<StringRef> cells;
  bool quoted = false;
  size_t start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"')
      quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator))
      continue;
    StringRef cell = trimCell(line.slice(start, at));
    if (separator != ' ' || !cell.empty())
      cells.push_back(cell);
    start = at + 1;
  }
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
  return cells;
}

char separatorOf(StringRef line) {
  for (char separator : {';', '\t', ',', '|'})
    if (splitCells(line, separator).size() > 1 || line.ends_with(StringRef(&separator, 1)))
      return separator;
  return ' ';
}

bool countsFromZero(ArrayRef<StringRef> cells) {
  return !cells.empty() && all_of(enumerate(cells), [](auto cell) {
    return cell.value() == std::to_string(cell.index());
  });
}

/// Whether the first line is 0, 1, 2, ..., and yet the other lines write no value as an integer.
bool mayBeNumberedHeader(ArrayRef<StringRef> lines, char separator) {
  auto isFloat = [](StringRef cell) { return cell.find_first_of(".,e") != StringRef::npos; };
  SmallVector<StringRef> cells = splitCells(lines.front(), separator);
  return lines.size() > 1 && cells.size() > 1 && countsFromZero(cells) &&
         all_of(lines.drop_front(),
                [&](StringRef line) { return all_of(splitCells(line, separator), isFloat); });
}

Expected<ValueGrid> splitTable(StringRef text) {
  SmallVector<StringRef> lines;
  SplitString(text, lines, "\r\n");
  // That is how pandas writes NaN in a table of one column.
  if (auto *missing = find(lines, R"("")"); missing != lines.end())
    return badInput("line {0}: a value is missing", lineOf(text, *missing));
  erase_if(lines, [](StringRef line) {
    return line.trim(" \t,;\"").empty() || line.ltrim().starts_with("# ") || line == "#";
  });
  if (lines.empty())
    return badInput("there are no values");

  // Titles and the header are the first lines, in which no cell is a value.
  size_t first = find_if(lines,
                         [](StringRef line) {
                           char separator = separatorOf(line);
                           return separator == ' '
                                      ? startsWithValue(line)
                                      : any_of(splitCells(line, separator), startsWithValue);
                         }) -
                 lines.begin();
  if (first == lines.size())
    first = 0;
  char separator = separatorOf(lines[first]);

  // pandas writes its index in a column with no name, under a header of names or numbers.
  SmallVector<StringRef> firstRow = splitCells(lines[first], separator);
  if (first + 1 < lines.size() && firstRow.front().empty() &&
      countsFromZero(ArrayRef(firstRow).drop_front()) && !lines[first + 1].starts_with(separator))
    firstRow = splitCells(lines[++first], separator);
  else if (first == 0 && mayBeNumberedHeader(lines, separator))
    return badInput(
        "line {0} may be a header of column numbers, as pandas writes it; remove it, or "
        "write its values with decimal points like the others",
        lineOf(text, lines[0]));
  SmallVector<StringRef> header;
  if (first > 0)
    header = splitCells(lines[first - 1], separator);
  // A title has other cells than the table has columns.
  bool isHeader = header.size() == firstRow.size();
  bool hasUnnamedStart =
      !header.empty() && (header.front().empty() || header.front() == "Unnamed: 0");
  size_t margin = hasUnnamedStart && firstRow.size() > 1 && (isHeader || firstRow.front() == "0");
  size_t emptyColumns =
      find_if_not(firstRow, [](StringRef cell) { return cell.empty(); }) - firstRow.begin();
  margin = std::max(margin, emptyColumns);

  ValueGrid grid{.shape = {static_cast<int64_t>(lines.size() - first),
                           static_cast<int64_t>(firstRow.size() - margin)}};
  for (StringRef line : ArrayRef(lines).drop_front(first)) {
    SmallVector<StringRef> cells = splitCells(line, separator);
    if (cells.size() != firstRow.size())
      return badInput("line {0} has {1} values, and line {2} has {3}", lineOf(text, line),
                      cells.size(), lineOf(text, lines[first]), firstRow.size());
    if (any_of(ArrayRef(cells).take_front(emptyColumns),
               [](StringRef cell) { return !cell.empty(); }))
      return badInput("line {0}: the first value is missing", lineOf(text, lines[first]));
    append_range(grid.values, drop_begin(cells, margin));
  }
  return grid;
}

} // namespace

Expected<ValueGrid> splitValues(StringRef text) {
  // Lists may be inside what Python prints around them: array(..., dtype=float32) or tensor(...).
  StringRef lists = text.ltrim();
  if (StringRef call = lists.drop_while([](char c) { return isAlpha(c) || c == '.'; });
      call.starts_with("(["))
    lists = call.slice(1, call.rfind(']') + 1);
  return lists.starts_with("[") ? splitLists(text, lists) : splitTable(text);
}

size_t lineOf(StringRef text, StringRef piece) {
  return 1 + text.take_front(piece.data() - text.data()).count(text.contains('\n') ? '\n' : '\r');
}

} // namespace stairwell
