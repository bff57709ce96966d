#include "views/frame/Theme.h"
#include "views/ir/BandGutter.h"
#include "views/ir/CodePane.h"
#include "views/ir/Highlighting.h"

#include <QPainter>
#include <QScrollBar>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace stairwell {

class CodePane::StripPainter {
public:
  StripPainter(const CodePane &pane, QPainter &painter, const Rows::Strip &strip, int y)
      : pane(pane), painter(painter), strip(strip), side(pane.sideIn(strip.row)),
        isOwn(side == pane.paneSide), listing(pane.rows().listing(side)),
        area(0, y, pane.viewport()->width(), pane.stripHeight()), gutter(pane.gutterWidth()),
        line(pane.rows().lineAt(strip.row, side)), first(strip.begin[side]) {}

  void paint() {
    if (strip.hiddenRows)
      return paintGap();
    if (line < 0)
      return painter.fillRect(area, colors.panel);
    paintBackground();
    paintGutter();
    if (first == strip.end[side])
      return;
    edges = pane.edgesOf(strip, area.width());
    last = first + edges.size() - 1;
    painter.setClipRect(area.adjusted(gutter, 0, 0, 0));
    paintMarks();
    paintText();
    painter.setClipping(false);
    paintHeat();
  }

private:
  void paintHeat() {
    const double share = isOwn && first == 0 ? pane.heatOf(line) : 0;
    if (share < 0.0005)
      return;
    const QColor tint = faded(colors.warning, 0.08 + 0.3 * std::sqrt(std::min(share, 1.0)));
    painter.fillRect(area, tint);
    const QRectF label(area.right() - 8 * pane.characterWidth(), area.y(),
                       8 * pane.characterWidth() + 1, area.height());
    painter.fillRect(label, colors.canvas);
    painter.fillRect(label, tint);
    painter.setPen(colors.text);
    painter.drawText(label, Qt::AlignRight | Qt::AlignVCenter,
                     u"%L1% "_s.arg(100 * share, 0, 'f', 1));
  }

  const QColor &changeColor() const { return side == Left ? colors.removed : colors.added; }

  void paintGap() {
    painter.fillRect(area, colors.grid);
    painter.setPen(colors.dimText);
    painter.drawText(QRect(0, area.y(), gutter, area.height()), Qt::AlignCenter, u"⋯"_s);
    painter.drawText(
        area.adjusted(gutter + pane.characterWidth() / 2, 0, 0, 0), Qt::AlignVCenter,
        !pane.rows().isMinor(strip.row) ? CodePane::tr("%L1 unchanged lines").arg(strip.hiddenRows)
        : pane.rows().isByLineage()     ? CodePane::tr("Constants and allocations")
                                        : CodePane::tr("%L1 constants").arg(strip.hiddenRows));
  }

  void paintBackground() {
    if (!isOwn)
      return painter.fillRect(area, colors.removedFill);
    if (pane.lineErrors.contains(line))
      painter.fillRect(area, colors.errorFill);
    else if (isSelected())
      painter.fillRect(area, colors.selectedFill);
    else if (int band = pane.rows().bandOf(strip.row); band >= 0 && !pane.rows().isStacked())
      painter.fillRect(area, bandFill(band));
    else if (pane.rows().isChanged(strip.row) &&
             (!pane.rows().isByLineage() || pane.rows().isStacked()))
      painter.fillRect(area, side == Left ? colors.removedFill : colors.addedFill);
    auto after = pane.selectedRanges.upper_bound(line);
    if (pane.lineErrors.contains(line) ||
        (after != pane.selectedRanges.begin() && line <= std::prev(after)->second))
      painter.fillRect(0, area.y(), 3, area.height(),
                       pane.lineErrors.contains(line) ? colors.error : colors.selected);
  }

  bool isSelected() const {
    return std::ranges::binary_search(pane.selectedOps, listing->opAt(line));
  }

  void paintGutter() {
    if (first > 0 || (&strip != pane.rows().strips().data() && (&strip)[-1].row == strip.row))
      return;
    qreal width = pane.characterWidth();
    bool isChanged = pane.rows().isChanged(strip.row) &&
                     (pane.rows().bandOf(strip.row) < 0 || pane.rows().isStacked());
    bool hasCursor = isOwn && pane.cursor && pane.cursor->line == line;
    painter.setPen(hasCursor   ? colors.text
                   : isChanged ? changeColor()
                               : faded(colors.dimText, 0.75));
    painter.drawText(QRectF(0, area.y(), gutter - 2.5 * width, area.height()),
                     Qt::AlignRight | Qt::AlignVCenter, QString::number(line + 1));
    QRectF sign(gutter - 2 * width, area.y(), 2 * width, area.height());
    if (isOwn && listing->opensRegion(line))
      painter.drawText(sign, Qt::AlignCenter, pane.rows().isFolded(strip.row) ? u"▸"_s : u"▾"_s);
    else if (isChanged)
      painter.drawText(sign, Qt::AlignCenter, side == Left ? u"−"_s : u"+"_s);
  }

  /// Empty if those bytes are not in sight in this strip.
  QRectF boxOf(int begin, int end) const {
    qreal left = edges[std::clamp(begin, first, last) - first];
    qreal right = edges[std::clamp(end, first, last) - first];
    return {left, qreal(area.y()), right - left, qreal(area.height())};
  }

  void paintMarks() {
    std::span<const int32_t> marks = pane.rows().marksOf(line, side);
    for (size_t at = 0; at < marks.size(); at += 3)
      painter.fillRect(boxOf(marks[at + 1], marks[at + 2]), faded(changeColor(), 0.23));

    if (!isOwn)
      return;
    if (!pane.search.pattern().isEmpty() && pane.search.isValid())
      for (auto [begin, end] : findInLine(listing->line(line).substr(0, last + 200), pane.search))
        painter.fillRect(boxOf(begin, end), QColor(255, 200, 0, 100));

    if (pane.markedSymbol.has_definition())
      outline(pane.markedSymbol.definition());
    for (const records::Span &use : pane.markedSymbol.uses())
      outline(use);

    if (!pane.cursor)
      return;
    auto [begin, end] = std::minmax(*pane.cursor, pane.anchor);
    if (begin.line <= line && line <= end.line)
      painter.fillRect(
          boxOf(begin.line == line ? begin.column : 0, end.line == line ? end.column : last),
          faded(colors.accent, 0.27));
    int column = pane.cursor->column;
    if (pane.hasFocus() && pane.cursor->line == line && first <= column && column <= last)
      painter.fillRect(boxOf(column, column).adjusted(0, 1, 1, -1), colors.text);
  }

  void outline(const records::Span &span) {
    if (span.line() != line || boxOf(span.begin(), span.end()).isEmpty())
      return;
    painter.setPen(colors.selected);
    painter.setBrush(faded(colors.selected, 0.14));
    painter.drawRect(boxOf(span.begin(), span.end()).toRect().adjusted(-1, 0, 0, -1));
  }

  void paintText() {
    std::string_view text = listing->line(line);
    QFontMetrics metrics = pane.fontMetrics();
    qreal baseline = area.y() + (area.height() - metrics.height() + 1) / 2.0 + metrics.ascent();
    // A little more than is in sight, so that the last word is judged whole.
    for (const Token &token : tokenize(text.substr(0, last + 16), listing->kind())) {
      int begin = std::max(token.begin, first), end = std::min(token.end, last);
      if (begin >= end || edges[end - first] < gutter)
        continue;
      painter.setPen(colorOf(token.style));
      painter.drawText(QPointF(edges[begin - first], std::floor(baseline)),
                       QString::fromUtf8(text.substr(begin, end - begin)));
    }
    bool isCut = strip.isCut && last < std::ssize(text);
    if (last < std::ssize(text) && !isCut)
      return;
    QPointF after(edges.back() + pane.characterWidth(), std::floor(baseline));
    if (auto error = pane.lineErrors.find(line); isOwn && error != pane.lineErrors.end()) {
      painter.setPen(colors.error);
      painter.drawText(after, "  " + error->second.section('\n', 0, 0));
    } else if (isCut || pane.rows().isFolded(strip.row)) {
      painter.setPen(colors.accent);
      painter.drawText(after, u"⋯"_s);
    }
  }

  const Colors &colors = Theme::colors();
  const CodePane &pane;
  QPainter &painter;
  const Rows::Strip &strip;
  Side side;
  /// False for an old line of stacked rows, which takes no part in the pane's marks.
  bool isOwn;
  const CodeListing *listing;
  QRect area;
  int gutter, line;
  /// The bytes in sight.
  int first, last = 0;
  std::vector<qreal> edges;
};

/// A scroll bar that also shows where the changes and the selection are.
class CodePane::Overview : public QScrollBar {
public:
  explicit Overview(const CodePane &pane) : pane(pane) {}

protected:
  void paintEvent(QPaintEvent *event) override {
    if (maximum() == 0 || !pane.listing())
      return QPainter(this).fillRect(rect(), Theme::colors().canvas);
    QScrollBar::paintEvent(event);
    const Rows &rows = pane.rows();
    int64_t count = rows.strips().size();
    QPainter painter(this);
    int lastY = -1;
    auto tick = [&](int64_t strip, int x, const QColor &color) {
      int y = strip * height() / count;
      if (std::exchange(lastY, y) != y)
        painter.fillRect(x, y, 3, std::max<int>(2, height() / count + 1), color);
    };
    const Colors &colors = Theme::colors();
    QColor change = (pane.paneSide == Left ? colors.removed : colors.added)
                        .lighter(Theme::instance().isDark() ? 85 : 135);
    for (int64_t strip = 0; strip < count; ++strip)
      if (int row = rows.strips()[strip].row;
          rows.isChanged(row) && !rows.isByLineage() && rows.lineAt(row, pane.sideIn(row)) >= 0) {
        tick(strip, 0, change);
        // On to the last strip of this pixel.
        strip = std::max(strip, ((lastY + 1) * count - 1) / std::max(height(), 1));
      }
    lastY = -1;
    for (int line : pane.linesOfSelectedOps)
      tick(rows.stripOf({line, 0}, pane.paneSide), width() - 3, colors.selected);
  }

private:
  const CodePane &pane;
};

void CodePane::installOverview() { setVerticalScrollBar(new Overview(*this)); }

void CodePane::paintEvent(QPaintEvent *) {
  QPainter painter(viewport());
  painter.setFont(font());
  painter.fillRect(viewport()->rect(), Theme::colors().canvas);
  for (int y = 0; y < viewport()->height(); y += stripHeight())
    if (const Rows::Strip *strip = stripAt(y))
      StripPainter(*this, painter, *strip, y).paint();
}

} // namespace stairwell
