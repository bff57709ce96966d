#include "views/ir/Rows.h"

#include <algorithm>

namespace stairwell {
namespace {

constexpr int contextRows = 3;
/// Hiding fewer would save less than it costs the reader.
constexpr int shortestGap = 4;

/// The end of the piece of `line` from `begin` that fits, broken after a blank if one is near.
int breakAt(std::string_view line, int begin, int columns) {
  // A tab may take as much room as eight bytes.
  if (std::string_view piece = line.substr(begin, columns); piece.find('\t') != piece.npos)
    columns = std::max<int>(columns / 2, columns - 7 * std::ranges::count(piece, '\t'));
  if (std::ssize(line) - begin <= columns)
    return line.size();
  size_t blank = line.substr(begin, columns).rfind(' ');
  if (blank != std::string_view::npos && static_cast<int>(blank) > columns / 2)
    return begin + blank + 1;
  int end = begin + columns;
  while (end > begin + 1 && (line[end] & 0xc0) == 0x80)
    --end;
  return end;
}

} // namespace

Rows::Rows(std::shared_ptr<const CodeListing> left, std::shared_ptr<const CodeListing> right,
           std::shared_ptr<const records::Diff> alignment)
    : listings{std::move(left), std::move(right)}, diff(std::move(alignment)) {
  if (isByLineage())
    alignByBands();
  else if (diff)
    align();
  else if (const CodeListing *only = listing(Right) ? listing(Right) : listing(Left))
    rowCount = only->lineCount();
  kept.resize(rowCount);
  for (int row = 0; row < std::ssize(differs); ++row)
    if (differs[row] && !isMinor(row))
      keepAround(row);
}

// Lines that were removed share rows with those added in their place, so neither side is blank.
void Rows::align() {
  for (Side side : {Left, Right})
    rowsByLine[side].resize(listing(side) ? listing(side)->lineCount() : 0);
  auto padToEqual = [&] {
    rowCount = std::max(linesByRow[Left].size(), linesByRow[Right].size());
    for (Side side : {Left, Right})
      linesByRow[side].resize(rowCount, -1);
    differs.resize(rowCount, true);
  };
  for (int index = 0; index < diff->changes_size(); ++index) {
    std::array lines{diff->left_lines(index), diff->right_lines(index)};
    bool isSame = diff->changes(index) == records::Diff::SAME;
    if (lines[Left] >= 0 && lines[Right] >= 0) {
      padToEqual();
      differs.push_back(!isSame);
    }
    for (Side side : {Left, Right}) {
      if (lines[side] < 0 || !listing(side))
        continue;
      rowsByLine[side][lines[side]] = linesByRow[side].size();
      linesByRow[side].push_back(lines[side]);
      changed[side] += !isSame;
    }
  }
  padToEqual();
}

bool Rows::isMinorLine(int line, Side side) const {
  return std::ranges::binary_search(side == Left ? diff->left_minor() : diff->right_minor(), line);
}

// Minor lines get rows of their own, so that they can go without moving the others apart.
void Rows::alignByBands() {
  std::array<int, 2> next{};
  for (const records::Diff::Band &record : diff->bands()) {
    const std::array ends{record.left_end(), record.right_end()};
    const bool isSame = record.kind() == records::Diff::Band::SAME;
    const bool isLinked = record.kind() == records::Diff::Band::BECAME;
    Band own{rowCount, {rowCount, rowCount}};
    auto isNextMinor = [&](Side side) {
      return next[side] < ends[side] && isMinorLine(next[side], side);
    };
    for (; next != ends; ++rowCount) {
      const std::array areMinor{isNextMinor(Left), isNextMinor(Right)};
      minor.push_back(areMinor[Left] || areMinor[Right]);
      differs.push_back(!isSame);
      bandsByRow.push_back(isLinked ? static_cast<int>(bands.size()) : -1);
      for (Side side : {Left, Right}) {
        bool hasLine = next[side] < ends[side] && areMinor[side] == bool(minor.back());
        linesByRow[side].push_back(hasLine ? next[side]++ : -1);
        if (!hasLine)
          continue;
        rowsByLine[side].push_back(rowCount);
        changed[side] += !isSame;
        own.endRows[side] = rowCount + 1;
      }
    }
    if (isLinked)
      bands.push_back(own);
  }
}

int Rows::firstChangeThatMatters() const {
  auto matters = [&](int row, Side side) {
    return lineAt(row, side) >= 0 && !isMinorLine(lineAt(row, side), side) &&
           // A function's line changes with any of its types.
           std::ranges::count(listing(side)->record().functions(), lineAt(row, side),
                              &records::StageText::Function::first_line) == 0;
  };
  for (int row = 0; row < std::ssize(differs); ++row)
    if (differs[row] && (matters(row, Left) || matters(row, Right)))
      return row;
  return findChange(-1, 1);
}

int Rows::lineAt(int row, Side side) const {
  return diff ? linesByRow[side][row] : listing(side) ? row : -1;
}

std::span<const int32_t> Rows::marksOf(int line, Side side) const {
  if (!diff)
    return {};
  const auto &marks = side == Left ? diff->left_marks() : diff->right_marks();
  auto firstFrom = [&](int wanted) {
    int low = 0, high = marks.size() / 3;
    while (low < high) {
      int middle = (low + high) / 2;
      if (marks[3 * middle] < wanted)
        low = middle + 1;
      else
        high = middle;
    }
    return marks.data() + ptrdiff_t{3} * low;
  };
  return {firstFrom(line), firstFrom(line + 1)};
}

int Rows::stripOf(TextPosition position, Side side) const {
  int row = rowOf(position.line, side);
  auto strip = std::ranges::lower_bound(laidOut, row, {}, &Strip::row);
  if (strip == laidOut.end() || strip->row != row)
    return std::max<int>(0, strip - laidOut.begin() - 1);
  while (strip + 1 != laidOut.end() && strip[1].row == row && strip->end[side] <= position.column &&
         strip[1].end[side] > strip[1].begin[side])
    ++strip;
  return strip - laidOut.begin();
}

int Rows::findChange(int row, int direction) const {
  for (row += direction; row >= 0 && row < rowCount; row += direction)
    if (isByLineage() ? bandOf(row) >= 0 && band(bandOf(row)).firstRow == row
                      : isChanged(row) && (row == 0 || !isChanged(row - 1)))
      return row;
  return -1;
}

void Rows::arrange(bool hides, int columns) {
  // With no change at all, the text itself is of more use than one gap.
  hides &= changed[Left] + changed[Right] > 0;
  if (hides == hidesUnchanged && columns == wrapColumns && !laidOut.empty())
    return;
  hidesUnchanged = hides;
  wrapColumns = columns;
  layOut();
}

int Rows::hangingIndent(std::string_view line) const {
  return std::min<size_t>(line.find_first_not_of(' '), wrapColumns / 3) + 4;
}

void Rows::lengthen(int row) {
  auto after = std::ranges::upper_bound(laidOut, row, {}, &Strip::row);
  if (after != laidOut.begin() && after[-1].isCut && lengthened.insert(after[-1].row).second)
    layOut();
}

void Rows::openGap(const Strip &gap) {
  std::fill_n(kept.begin() + gap.row, gap.hiddenRows, true);
  layOut();
}

void Rows::reveal(const std::vector<int> &lines, Side side) {
  if (lines.empty())
    return;
  int first = rowOf(lines.front(), side);
  bool wasHidden = std::erase_if(foldedRegions, [first](const auto &region) {
                     return region.first < first && first <= region.second;
                   }) > 0;
  // An op's constants stay folded away when it is selected.
  bool areAllMinor =
      std::ranges::all_of(lines, [&](int line) { return isMinor(rowOf(line, side)); });
  for (int line : lines) {
    int row = rowOf(line, side);
    if (kept[row] || (isMinor(row) && !areAllMinor))
      continue;
    wasHidden |= hidesUnchanged;
    keepAround(row);
  }
  if (wasHidden)
    layOut();
}

void Rows::toggleRegion(int line, Side side) {
  int row = rowOf(line, side);
  if (!foldedRegions.erase(row))
    foldedRegions[row] = rowOf(listing(side)->regionEnd(line), side);
  layOut();
}

void Rows::unfoldAll() {
  foldedRegions.clear();
  layOut();
}

void Rows::keepAround(int row) {
  for (int near = std::max(0, row - contextRows); near < std::min(rowCount, row + contextRows + 1);
       ++near)
    if (near == row || !isMinor(near))
      kept[near] = true;
}

void Rows::layOut() {
  Q_EMIT aboutToChange();
  laidOut.clear();
  laidOut.reserve(rowCount);
  for (int row = 0; row < rowCount;) {
    if (hidesUnchanged && !kept[row]) {
      int hidden = std::find(kept.begin() + row, kept.end(), true) - kept.begin() - row;
      if (hidden >= shortestGap) {
        laidOut.push_back({.row = row, .hiddenRows = hidden});
        row += hidden;
        continue;
      }
      if (isMinor(row)) {
        ++row;
        continue;
      }
    }
    appendStrips(row);
    auto region = foldedRegions.find(row);
    row = (region == foldedRegions.end() ? row : region->second) + 1;
  }
  Q_EMIT laidOutAgain();
}

void Rows::appendStrips(int row) {
  std::array<std::string_view, 2> text;
  for (Side side : {Left, Right})
    if (int line = lineAt(row, side); line >= 0)
      text[side] = listing(side)->line(line);

  constexpr size_t mostStrips = 10, stripsIfCut = 2;
  auto isMarked = [&](Side side) { return !marksOf(lineAt(row, side), side).empty(); };
  bool isCut = wraps() &&
               std::max(text[Left].size(), text[Right].size()) > mostStrips * wrapColumns &&
               !lengthened.contains(row) && !isMarked(Left) && !isMarked(Right);
  size_t last = laidOut.size() + stripsIfCut - 1;

  Strip strip{.row = row};
  do {
    strip.isCut = isCut && laidOut.size() == last;
    for (Side side : {Left, Right}) {
      int begin = strip.begin[side] = strip.end[side];
      strip.end[side] =
          wraps() ? breakAt(text[side], begin,
                            wrapColumns - (begin ? hangingIndent(text[side]) : 0) - 3 * strip.isCut)
                  : text[side].size();
    }
    laidOut.push_back(strip);
  } while (!strip.isCut && (strip.end[Left] < std::ssize(text[Left]) ||
                            strip.end[Right] < std::ssize(text[Right])));
}

} // namespace stairwell
