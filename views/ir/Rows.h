#pragma once

#include "views/ir/RowAlignment.h"

#include <QObject>

#include <array>
#include <map>
#include <memory>
#include <set>
#include <span>

namespace stairwell {

/// What goes where on screen, for one listing or for two that a diff aligns.
///
/// A *strip* is one screen line: part of a row (a long
/// one wraps into several), or a *gap* that stands for unchanged or *minor* rows, which hold only
/// constants and allocations. Rows inside a folded region
/// have no strip. Any change lays all strips out again: one pass over the rows, a few milliseconds
/// for 200,000, which is simpler than patching and makes every look-up a binary search.
class Rows : public QObject {
  Q_OBJECT

public:
  struct Strip {
    int row;
    /// For a gap, how many rows it hides.
    int hiddenRows = 0;
    /// The bytes of each side's line that it shows.
    std::array<int, 2> begin{}, end{};
    /// Whether the rest of a very long line, such as a constant, is left out after it.
    bool isCut = false;
  };

  /// An op, and what it became.
  struct Band {
    int firstRow;
    /// Past the last row in which each side has a line of it.
    std::array<int, 2> endRows;
  };

  struct Options {
    /// Both sides are in one column.
    bool isStacked;
    /// The lines that are left out are so for the focus, so no unchanged ones are hidden.
    bool isFocused;
    /// By line; empty for all.
    std::array<std::vector<bool>, 2> shown;
  };

  /// Either listing may be null; with both there must be a diff. With one, a diff only marks it.
  Rows(std::shared_ptr<const CodeListing> left, std::shared_ptr<const CodeListing> right,
       std::shared_ptr<const records::Diff> diff, const Options &options = {});

  const CodeListing *listing(Side side) const { return listings[side].get(); }
  std::shared_ptr<const CodeListing> share(Side side) const { return listings[side]; }
  const std::vector<Strip> &strips() const { return laidOut; }
  /// -1 if that side has no line in the row.
  int lineAt(int row, Side side) const { return rows[row].lines[side]; }
  /// For a line that is left out, the row that follows, or else the last.
  int rowOf(int line, Side side) const { return rowsByLine[side][line]; }
  bool isShown(int line, Side side) const {
    return !rows.empty() && lineAt(rowOf(line, side), side) == line;
  }
  bool isChanged(int row) const { return rows[row].differs; }
  bool isStacked() const { return stacked; }
  /// The changed words of a line, as triples: line, first byte, end byte.
  std::span<const int32_t> marksOf(int line, Side side) const;
  /// The strip that shows a place, or the gap or folded line that hides it.
  int stripOf(TextPosition position, Side side) const;
  /// The first row of the next or previous run of changes from `row`; -1 if there is none.
  int findChange(int row, int direction) const;
  /// From `row` on; -1 if there is none.
  int firstRowWithLine(int row, Side side) const;
  /// The first change that is not minor; -1 if there is none.
  int firstChangeThatMatters() const;
  bool isByLineage() const { return diff && !diff->bands().empty(); }
  /// -1 for a row that is in none.
  int bandOf(int row) const { return rows[row].band; }
  const Band &band(int number) const { return bands[number]; }
  /// Whether it is folded away as such.
  bool isMinor(int row) const { return rows[row].isMinor; }
  int changedLines(Side side) const { return changed[side]; }

  /// Whether it `hides` unchanged rows, and at how many `columns` it wraps (0 for never). There are
  /// no strips until this is called.
  void arrange(bool hides, int columns);
  bool wraps() const { return wrapColumns > 0; }
  /// A long text is wrapped only where it has been looked at, since all would take too long.
  void wrapNear(int row);
  /// The blank columns before the second and later strips of a line.
  int hangingIndent(std::string_view line) const;
  /// Shows all of a row that was cut.
  void lengthen(int row);
  void openGap(const Strip &gap);
  /// Takes lines and their neighbours out of gaps, and the first of them out of folded regions.
  void reveal(const std::vector<int> &lines, Side side);
  bool isFolded(int row) const { return foldedRegions.contains(row); }
  void toggleRegion(int line, Side side);
  void unfoldAll();

Q_SIGNALS:
  void aboutToChange();
  void laidOutAgain();

private:
  void index();
  bool isMinorLine(int line, Side side) const;
  void keepAround(int row);
  void layOut();
  void appendStrips(int row);

  std::array<std::shared_ptr<const CodeListing>, 2> listings;
  std::shared_ptr<const records::Diff> diff;
  bool stacked;
  std::vector<Row> rows;
  int rowCount = 0;
  std::array<std::vector<int>, 2> rowsByLine;
  std::vector<Band> bands;
  std::array<int, 2> changed{};
  /// The rows that no gap may hide.
  std::vector<char> kept;
  /// From the row that opens a region to the last row in it.
  std::map<int, int> foldedRegions;
  std::set<int> lengthened;
  /// For each stretch of rows, whether it is wrapped.
  std::vector<char> wrapped;
  bool hidesUnchanged = false;
  int wrapColumns = 0;
  std::vector<Strip> laidOut;
};

} // namespace stairwell
