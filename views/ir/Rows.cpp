#include "views/ir/Rows.h"

#include <algorithm>

namespace stairwell {
namespace {

constexpr int contextRows = 3;
/// Hiding fewer would save less than it costs the reader.
constexpr int shortestGap = 4;
constexpr int rowsInAStretch = 1024, mostWrappedAtOnce = 16 * rowsInAStretch;

/// The end of the piece of `line` from `begin` that fits, broken after a blank if one is near.
int breakAt(std::string_view line, int begin, int columns) {
  // A tab may take as much room as four bytes.
  if (std::string_view piece = line.substr(begin, columns); piece.find('\t') != piece.npos)
    columns = std::max<int>(columns / 2, columns - 3 * std::ranges::count(piece, '\t'));
  if (std::ssize(line) - begin <= columns)
    return line.size();
  // A word is broken only if it would not fit on the next strip either.
  const size_t blank = line.substr(0, begin + columns).rfind(' ');
  if (blank != std::string_view::npos && blank > line.find_first_not_of(' ', begin) &&
      (std::cmp_greater(blank, begin + columns / 2) ||
       std::cmp_less(std::min(line.find(' ', blank + 1), line.size()) - blank, columns * 4 / 5)))
    return blank + 1;
  int end = begin + columns;
  while (end > begin + 1 && (line[end] & 0xc0) == 0x80)
    --end;
  return end;
}

} // namespace

Rows::Rows(std::shared_ptr<const CodeListing> left, std::shared_ptr<const CodeListing> right,
           std::shared_ptr<const records::Diff> alignment, const Options &options)
    : listings{std::move(left), std::move(right)}, diff(std::move(alignment)),
      stacked(options.isStacked), rows(alignRows({listing(Left), listing(Right)}, diff.get())) {
  narrowRows(rows, options.shown);
  if (stacked)
    stackRows(rows, [this](const Row &row) {
      return !marksOf(row.lines[Left], Left).empty() || !marksOf(row.lines[Right], Right).empty();
    });
  index();
  // With no change at all, the text itself is of more use than one gap.
  const bool showsAll = options.isFocused || changed[Left] + changed[Right] == 0;
  if (const Side side = listing(Right) ? Right : Left;
      listing(side) && changed[Left] + changed[Right] == 0)
    foldConstants(rows, *listing(side), side);
  wrapped.assign(rowCount / rowsInAStretch + 1, rowCount <= mostWrappedAtOnce);
  wrapped.front() = true;
  kept.resize(rowCount);
  for (int row = 0; row < rowCount; ++row)
    if (!isMinor(row) && (showsAll || isChanged(row)))
      keepAround(row);
}

void Rows::index() {
  rowCount = rows.size();
  for (Side side : {Left, Right}) {
    std::vector<int> &own = rowsByLine[side];
    for (int row = 0; row < rowCount; ++row) {
      if (lineAt(row, side) < 0)
        continue;
      own.resize(lineAt(row, side) + 1, row);
      changed[side] += isChanged(row);
    }
    own.resize(listing(side) ? listing(side)->lineCount() : 0, std::max(rowCount - 1, 0));
  }
  for (int row = 0; row < rowCount; ++row) {
    if (bandOf(row) >= std::ssize(bands))
      bands.resize(bandOf(row) + 1, {row, {row, row}});
    for (Side side : {Left, Right})
      if (bandOf(row) >= 0 && lineAt(row, side) >= 0)
        bands[bandOf(row)].endRows[side] = row + 1;
  }
}

bool Rows::isMinorLine(int line, Side side) const {
  return std::ranges::binary_search(side == Left ? diff->left_minor() : diff->right_minor(), line);
}

int Rows::firstChangeThatMatters() const {
  auto matters = [&](int row, Side side) {
    return lineAt(row, side) >= 0 && !isMinorLine(lineAt(row, side), side) &&
           // A function's line changes with any of its types.
           std::ranges::count(listing(side)->record().functions(), lineAt(row, side),
                              &records::StageText::Function::first_line) == 0;
  };
  for (int row = 0; row < rowCount; ++row)
    if (isChanged(row) && (matters(row, Left) || matters(row, Right)))
      return row;
  return findChange(-1, 1);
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

int Rows::firstRowWithLine(int row, Side side) const {
  while (row < rowCount && lineAt(row, side) < 0)
    ++row;
  return row < rowCount ? row : -1;
}

int Rows::findChange(int row, int direction) const {
  for (row += direction; row >= 0 && row < rowCount; row += direction)
    if (isByLineage() ? bandOf(row) >= 0 && band(bandOf(row)).firstRow == row
                      : isChanged(row) && (row == 0 || !isChanged(row - 1)))
      return row;
  return -1;
}

void Rows::arrange(bool hides, int columns) {
  if (hides == hidesUnchanged && columns == wrapColumns && !laidOut.empty())
    return;
  hidesUnchanged = hides;
  wrapColumns = columns;
  layOut();
}

void Rows::wrapNear(int row) {
  bool isNew = false;
  for (int near :
       {std::max(0, row - rowsInAStretch / 2), std::min(rowCount, row + rowsInAStretch / 2)})
    isNew |= !std::exchange(wrapped[near / rowsInAStretch], true);
  if (isNew && wraps())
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
  if (lines.empty() || rows.empty())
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
    if (kept[row] || !isShown(line, side) || (isMinor(row) && !areAllMinor))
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

  if (!wraps() || !wrapped[row / rowsInAStretch]) {
    laidOut.push_back(
        {.row = row,
         .end = {static_cast<int>(text[Left].size()), static_cast<int>(text[Right].size())}});
    return;
  }
  constexpr size_t mostStrips = 10, stripsIfCut = 2;
  auto isMarked = [&](Side side) { return !marksOf(lineAt(row, side), side).empty(); };
  auto isTooLong = [&](Side side) {
    return !text[side].empty() &&
           text[side].size() >
               wrapColumns *
                   (listing(side)->isConstant(lineAt(row, side)) ? stripsIfCut : mostStrips);
  };
  bool isCut = (isTooLong(Left) || isTooLong(Right)) && !lengthened.contains(row) &&
               !isMarked(Left) && !isMarked(Right);
  size_t last = laidOut.size() + stripsIfCut - 1;

  Strip strip{.row = row};
  do {
    strip.isCut = isCut && laidOut.size() == last;
    for (Side side : {Left, Right}) {
      int begin = strip.begin[side] = strip.end[side];
      strip.end[side] =
          breakAt(text[side], begin,
                  wrapColumns - (begin ? hangingIndent(text[side]) : 0) - 3 * strip.isCut);
    }
    laidOut.push_back(strip);
  } while (!strip.isCut && (strip.end[Left] < std::ssize(text[Left]) ||
                            strip.end[Right] < std::ssize(text[Right])));
}

} // namespace stairwell
