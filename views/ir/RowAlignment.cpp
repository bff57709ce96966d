#include "views/ir/RowAlignment.h"

namespace stairwell {
namespace {

// Lines that were removed share rows with those added in their place, so neither side is blank.
std::vector<Row> alignByText(std::array<const CodeListing *, 2> listings,
                             const records::Diff &diff) {
  std::vector<Row> rows;
  std::array<size_t, 2> next{};
  for (int index = 0; index < diff.changes_size(); ++index) {
    const std::array lines{diff.left_lines(index), diff.right_lines(index)};
    const bool isPair = lines[Left] >= 0 && lines[Right] >= 0;
    if (isPair)
      next.fill(rows.size());
    for (Side side : {Left, Right}) {
      if (lines[side] < 0 || !listings[side])
        continue;
      if (next[side] == rows.size())
        rows.push_back({.differs = diff.changes(index) != records::Diff::SAME});
      rows[next[side]++].lines[side] = lines[side];
    }
  }
  return rows;
}

// Minor lines get rows of their own, so that they can go without moving the others apart.
std::vector<Row> alignByBands(const records::Diff &diff) {
  std::vector<Row> rows;
  std::array<int, 2> next{};
  int bands = 0;
  for (const records::Diff::Band &record : diff.bands()) {
    const std::array ends{record.left_end(), record.right_end()};
    const int band = record.kind() == records::Diff::Band::BECAME ? bands++ : -1;
    auto isNextMinor = [&](Side side) {
      return next[side] < ends[side] &&
             std::ranges::binary_search(side == Left ? diff.left_minor() : diff.right_minor(),
                                        next[side]);
    };
    while (next != ends) {
      const std::array areMinor{isNextMinor(Left), isNextMinor(Right)};
      Row row{.band = band,
              .differs = record.kind() != records::Diff::Band::SAME,
              .isMinor = areMinor[Left] || areMinor[Right]};
      for (Side side : {Left, Right})
        if (next[side] < ends[side] && areMinor[side] == row.isMinor)
          row.lines[side] = next[side]++;
      rows.push_back(row);
    }
  }
  return rows;
}

} // namespace

std::vector<Row> alignRows(std::array<const CodeListing *, 2> listings, const records::Diff *diff) {
  if (diff)
    return diff->bands().empty() ? alignByText(listings, *diff) : alignByBands(*diff);
  const Side side = listings[Right] ? Right : Left;
  std::vector<Row> rows(listings[side] ? listings[side]->lineCount() : 0);
  for (int line = 0; line < std::ssize(rows); ++line)
    rows[line].lines[side] = line;
  return rows;
}

void narrowRows(std::vector<Row> &rows, const std::array<std::vector<bool>, 2> &shown) {
  for (Row &row : rows) {
    auto isWanted = [&](Side side) {
      return row.lines[side] >= 0 && (shown[side].empty() || shown[side][row.lines[side]]);
    };
    // A line that stayed the same would otherwise look added or removed.
    const bool staysWhole = !row.differs && (isWanted(Left) || isWanted(Right));
    for (Side side : {Left, Right})
      if (!staysWhole && !isWanted(side))
        row.lines[side] = -1;
  }
  std::erase_if(rows, [](const Row &row) { return row.lines == Row().lines; });
}

void stackRows(std::vector<Row> &rows, const std::function<bool(const Row &)> &isPairOfLines) {
  std::vector<Row> stacked;
  for (auto first = rows.begin(); first != rows.end();) {
    if (!first->differs) {
      stacked.push_back(*first++);
      continue;
    }
    const auto end =
        isPairOfLines(*first) ? first + 1 : std::find_if(first, rows.end(), [&](const Row &row) {
          return !row.differs || row.band != first->band || isPairOfLines(row);
        });
    for (Side side : {Left, Right})
      for (Row row : std::span(first, end)) {
        row.lines[side == Left ? Right : Left] = -1;
        if (row.lines[side] >= 0)
          stacked.push_back(row);
      }
    first = end;
  }
  rows = std::move(stacked);
}

void foldConstants(std::vector<Row> &rows, const CodeListing &listing, Side side) {
  constexpr int shortestRun = 6;
  auto isConstant = [&](const Row &row) { return listing.isConstant(row.lines[side]); };
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if_not(first, rows.end(), isConstant);
    if (end - first >= shortestRun)
      for (Row &row : std::span(first, end))
        row.isMinor = true;
    first = std::find_if(end, rows.end(), isConstant);
  }
}

} // namespace stairwell
