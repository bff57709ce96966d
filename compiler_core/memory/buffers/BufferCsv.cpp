#include "compiler_core/memory/buffers/BufferCsv.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <array>

using namespace llvm;

namespace stairwell {
namespace {

enum Column { Id, Lower, Upper, Size, Offset };
constexpr std::array<StringLiteral, 5> columnNames = {"id", "lower", "upper", "size", "offset"};

/// Keeps every sum and difference of the numbers in a file within 64 bits.
constexpr int64_t largestNumber = int64_t{1} << 60;

/// A spreadsheet would run a cell that starts with one of these, unless an apostrophe comes first.
bool looksLikeFormula(StringRef text) { return text.ltrim('\'').find_first_of("=+-@") == 0; }

struct Row {
  int line;
  std::vector<std::string> cells;
};

/// Where each column is in a row.
using Positions = std::array<std::optional<size_t>, columnNames.size()>;

std::string trimmed(StringRef cell) {
  do
    cell = cell.trim();
  while (cell.consume_front("\u00A0") || cell.consume_back("\u00A0"));
  return cell.str();
}

/// Takes a cell in RFC 4180's syntax from the front of `text`.
std::string takeCell(StringRef &text, char separator, int &line) {
  std::string cell;
  text = text.ltrim(' ');
  for (bool isOpen = text.consume_front("\""); isOpen; isOpen = text.consume_front("\"")) {
    StringRef piece;
    std::tie(piece, text) = text.split('"');
    line += piece.count('\n');
    cell += piece;
    if (text.starts_with("\""))
      cell += '"';
  }
  StringRef rest =
      text.take_until([&](char c) { return c == separator || c == '\r' || c == '\n'; });
  text = text.drop_front(rest.size());
  return trimmed(cell + rest.str());
}

/// Without empty rows and comments.
std::vector<Row> splitRows(StringRef text, char separator) {
  std::vector<Row> rows;
  for (int line = 1; !text.empty(); ++line) {
    Row row{line, {}};
    if (text.starts_with("# "))
      text = text.drop_until([](char c) { return c == '\r' || c == '\n'; });
    do
      row.cells.push_back(takeCell(text, separator, line));
    while (text.consume_front(StringRef(&separator, 1)));
    text = text.drop_front(text.starts_with("\r\n") ? 2 : !text.empty());
    while (!row.cells.empty() && row.cells.back().empty())
      row.cells.pop_back();
    if (!row.cells.empty())
      rows.push_back(std::move(row));
  }
  return rows;
}

/// Decimal or 0x. "64.0" is whole, but "64.000" may be sixty-four thousand, and is refused.
std::optional<int64_t> wholeNumber(StringRef text) {
  if (auto [whole, fraction] = text.split('.'); fraction.size() != 3 && fraction.ltrim('0').empty())
    text = whole;
  text.consume_front("+");
  int64_t number = 0;
  if (text.getAsInteger(text.starts_with_insensitive("0x") ? 0 : 10, number))
    return std::nullopt;
  return number;
}

Expected<Positions> readHeader(const Row &row) {
  Positions positions;
  for (auto [position, cell] : enumerate(row.cells)) {
    const auto *name = find(columnNames, StringRef(cell).lower());
    if (name == columnNames.end())
      continue;
    if (std::exchange(positions[name - columnNames.begin()], position))
      return badInput("line {0}: there are two columns called '{1}'", row.line, *name);
  }
  for (Column column : {Lower, Upper, Size})
    if (!positions[column])
      return badInput("line {0}: there is no column '{1}'; the header should be "
                      "id,lower,upper,size, and may have offset",
                      row.line, columnNames[column]);
  return positions;
}

bool isHeader(const Row &row) {
  return count_if(row.cells,
                  [](StringRef cell) { return is_contained(columnNames, cell.lower()); }) >= 2;
}

bool isData(const Row &row) {
  return row.cells.size() >= 4 && all_of(ArrayRef(row.cells).slice(1, 3), wholeNumber);
}

Expected<records::MemoryPlan::Buffer> readBuffer(const Row &row, const Positions &positions) {
  auto cell = [&](Column column) {
    return *positions[column] < row.cells.size() ? StringRef(row.cells[*positions[column]]) : "";
  };
  std::array<int64_t, columnNames.size()> numbers{};
  for (Column column : {Lower, Upper, Size, Offset}) {
    if (!positions[column])
      continue;
    if (cell(column).empty())
      return badInput("{0} is missing", columnNames[column]);
    const std::optional<int64_t> number = wholeNumber(cell(column));
    if (!number || *number > largestNumber || *number < -largestNumber)
      return badInput("{0} is '{1}'; write a whole number below 2^60 in plain digits",
                      columnNames[column], cell(column));
    if (*number < 0 && (column == Size || column == Offset))
      return badInput("{0} is negative: {1}", columnNames[column], *number);
    numbers[column] = *number;
  }
  if (numbers[Upper] < numbers[Lower])
    return badInput("upper ({0}) is less than lower ({1})", numbers[Upper], numbers[Lower]);

  records::MemoryPlan::Buffer buffer;
  StringRef id = positions[Id] ? cell(Id) : "";
  if (looksLikeFormula(id))
    id.consume_front("'");
  buffer.set_id(id.empty() ? "line " + std::to_string(row.line) : id.str());
  buffer.set_lower(numbers[Lower]);
  buffer.set_upper(numbers[Upper]);
  buffer.set_size(numbers[Size]);
  buffer.set_offset(numbers[Offset]);
  return buffer;
}

Expected<records::MemoryPlan> readTable(ArrayRef<Row> rows) {
  const size_t width = rows.front().cells.size();
  Positions positions = {0, 1, 2, 3, width > 4 ? std::optional<size_t>(4) : std::nullopt};
  if (isHeader(rows.front())) {
    if (Error error = readHeader(rows.front()).moveInto(positions))
      return error;
    rows = rows.drop_front();
  }
  if (rows.empty())
    return badInput("there is a header, but no buffer");
  if (positions[Offset] && all_of(rows, [&, at = *positions[Offset]](const Row &row) {
        return row.cells.size() <= at || row.cells[at].empty();
      }))
    positions[Offset].reset();

  records::MemoryPlan plan;
  plan.set_layout(positions[Offset] ? records::MemoryPlan::ONE_POOL
                                    : records::MemoryPlan::SEPARATE);
  StringMap<int> lines;
  for (const Row &row : rows) {
    if (row.cells.size() > width)
      return badInput("line {0} has {1} values, but there are {2} columns", row.line,
                      row.cells.size(), width);
    records::MemoryPlan::Buffer &buffer = *plan.add_buffers();
    if (Error error = readBuffer(row, positions).moveInto(buffer))
      return withPlace("line " + Twine(row.line), std::move(error));
    if (auto [earlier, isNew] = lines.try_emplace(buffer.id(), row.line); !isNew)
      return badInput("line {0}: line {1} already has the id '{2}'", row.line, earlier->second,
                      buffer.id());
    if (&row == &rows.back() && buffer.size() == plan.no_reuse_bytes() &&
        is_contained({"total", "sum"}, StringRef(buffer.id()).lower()))
      return badInput("line {0} adds up the others; remove it, or rename it if it is a buffer",
                      row.line);
    plan.set_no_reuse_bytes(plan.no_reuse_bytes() + buffer.size());
    plan.set_pool_bytes(std::max(plan.pool_bytes(), buffer.offset() + buffer.size()));
    if (plan.no_reuse_bytes() > largestNumber)
      return badInput("line {0}: the sizes add up to more than 2^60", row.line);
  }
  return plan;
}

} // namespace

Expected<records::MemoryPlan> parseBufferCsv(StringRef text) {
  for (char separator : {',', ';', '\t', '|'}) {
    const std::vector<Row> rows = splitRows(text, separator);
    // Only a header shows that the rows above it are titles, and not buffers with a mistake.
    auto first = find_if(rows, [](const Row &row) { return isHeader(row) || isData(row); });
    if (first != rows.end() && (isHeader(*first) || first == rows.begin()))
      return readTable(ArrayRef(rows).drop_front(first - rows.begin()));
  }
  return badInput("this is not a table of buffers: it should start with id,lower,upper,size");
}

void printBufferCsv(raw_ostream &stream, const records::MemoryPlan &plan) {
  // Offsets of separate allocations are no plan.
  const bool hasOffsets = plan.layout() == records::MemoryPlan::ONE_POOL;
  stream << join(ArrayRef(columnNames).drop_back(!hasOffsets), ",") << '\n';
  for (const records::MemoryPlan::Buffer &buffer : plan.buffers()) {
    std::string id = (looksLikeFormula(buffer.id()) ? "'" : "") + buffer.id();
    if (id.find_first_of(",\"\r\n#") != std::string::npos) {
      SmallVector<StringRef> pieces;
      StringRef(id).split(pieces, '"');
      id = '"' + join(pieces, "\"\"") + '"';
    }
    stream << id << ',' << buffer.lower() << ',' << buffer.upper() << ',' << buffer.size();
    if (hasOffsets)
      stream << ',' << buffer.offset();
    stream << '\n';
  }
}

} // namespace stairwell
