#pragma once

#include "views/ir/Rows.h"

#include <QAbstractScrollArea>
#include <QRegularExpression>

#include <optional>

namespace stairwell {

namespace records {
class Heat;
} // namespace records

/// Shows one side of some Rows. It looks only at the strips in sight, so its cost does not depend
/// on the size of the stage. CodePane.cpp has geometry and input; CodePainting.cpp has the drawing.
class CodePane : public QAbstractScrollArea {
  Q_OBJECT

public:
  explicit CodePane(Side side);

  /// Clears all marks and the cursor.
  void setRows(std::shared_ptr<Rows> newRows);
  Rows &rows() const { return *shownRows; }
  /// Null while there is nothing to show.
  const CodeListing *listing() const { return shownRows->listing(paneSide); }
  Side side() const { return paneSide; }

  /// The key of the stage on show.
  std::string stage;

  void setSelectedOps(std::vector<int> ops);
  const std::vector<int> &selectedLines() const { return linesOfSelectedOps; }
  /// Of the selected lines, of which there must be one.
  int firstLandmark() const { return landmarks.front(); }
  /// How many strips below the top the first selected line in sight is, if any is.
  std::optional<int> offsetOfSelection() const;
  /// Unfolds the selected lines, and brings the first to `offset` or into sight.
  void showSelection(std::optional<int> offset);
  /// Marks a definition and its uses.
  void setSymbol(records::Symbol symbol);
  const records::Symbol &symbol() const { return markedSymbol; }
  /// Messages by line.
  void setErrors(std::map<int, QString> errors);
  const std::map<int, QString> &errors() const { return lineErrors; }
  /// Colours lines whenever its stage is on show. One with no stage voids all.
  void addHeat(const records::Heat &heat);
  /// Of a line of the stage on show, from 0 to 1.
  double heatOf(int line) const;
  void setSearch(const QRegularExpression &expression);

  std::optional<TextPosition> textCursor() const { return cursor; }
  TextPosition textAnchor() const { return anchor; }
  /// Moves the cursor to `begin`, selects as far as `end`, and brings both into sight.
  void selectText(TextPosition begin, TextPosition end);
  /// The text between the cursor and its anchor, or else the cursor's line.
  QString selectedText() const;
  bool hasSelectedText() const { return cursor && *cursor != anchor; }
  /// Unfolds and scrolls only as needed.
  void bringIntoSight(TextPosition position);
  /// The first line in sight, or -1.
  int topLine() const;
  void scrollToLine(int line);
  /// Puts a row near the top.
  void scrollToRow(int row);
  int stripHeight() const;
  int stripsInSight() const { return std::max(1, viewport()->height() / stripHeight()); }
  /// For so many columns of a long text.
  int widthFor(int columns) const { return std::ceil((columns + 10) * characterWidth()); }
  /// How many columns of text fit.
  int columnsInSight() const;
  /// The middle of a character, in the viewport's coordinates.
  QPoint pointOf(TextPosition position) const;

Q_SIGNALS:
  /// The user moved the cursor, by mouse or key.
  void placeChosen(stairwell::TextPosition position);
  void definitionWanted(stairwell::TextPosition position);
  void hovered(stairwell::TextPosition position, const QPoint &globalPoint);
  void geometryChanged();
  /// Its strips are others.
  void laidOut();
  void focused();

protected:
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void changeEvent(QEvent *event) override;
  void focusInEvent(QFocusEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  bool viewportEvent(QEvent *event) override;

private:
  class StripPainter;
  class Overview;

  /// The left edge of each byte of a strip from its first, and of its end, as far as `lastX`.
  std::vector<qreal> edgesOf(const Rows::Strip &strip, qreal lastX) const;
  /// Its own, except for an old line of stacked rows.
  Side sideIn(int row) const;
  qreal characterWidth() const;
  int gutterWidth() const;
  /// Null below the last.
  const Rows::Strip *stripAt(int y) const;
  std::optional<TextPosition> positionAt(QPoint point) const;
  std::optional<TextPosition> positionAfterKey(const QKeyEvent &event) const;
  void updateScrollBars();
  void installOverview();

  Side paneSide;
  std::shared_ptr<Rows> shownRows;
  std::vector<int> selectedOps, linesOfSelectedOps;
  /// From the first to the last line of each outermost selected op.
  std::map<int, int> selectedRanges;
  /// The selected lines worth scrolling to: not constants, which are hoisted far from their users.
  std::vector<int> landmarks;
  records::Symbol markedSymbol;
  std::map<int, QString> lineErrors;
  std::map<std::string, std::map<int, double>> heats;
  QRegularExpression search;
  std::optional<TextPosition> cursor;
  TextPosition anchor;
  /// The row at the top while the strips are laid out again.
  int topRow = 0;
};

} // namespace stairwell
