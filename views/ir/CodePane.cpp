#include "views/ir/CodePane.h"

#include "compiler_core/records/HotCode.pb.h"
#include "views/frame/Text.h"
#include "views/ir/Highlighting.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace stairwell {

namespace {

/// A kernel's body is of more interest than its call.
std::vector<int> inFullestFunction(const CodeListing &listing, const std::vector<int> &lines) {
  std::span<const int> most;
  for (const records::StageText::Function &function : listing.record().functions())
    if (const std::span own(std::ranges::lower_bound(lines, function.first_line()),
                            std::ranges::upper_bound(lines, function.last_line()));
        own.size() > most.size())
      most = own;
  return most.empty() ? lines : std::vector(most.begin(), most.end());
}

} // namespace

CodePane::CodePane(Side side) : paneSide(side) {
  setFrameShape(QFrame::NoFrame);
  // Always, so that the two panes are equally high and wide whatever they show.
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);

  viewport()->setCursor(Qt::IBeamCursor);
  setRows(std::make_shared<Rows>(nullptr, nullptr, nullptr));
  installOverview();
  // Once a pane that scrolls with this one has followed.
  connect(
      verticalScrollBar(), &QScrollBar::valueChanged, this,
      [this] {
        if (const Rows::Strip *top = stripAt(0))
          rows().wrapNear(top->row);
      },
      Qt::QueuedConnection);
}

void CodePane::addHeat(const records::Heat &heat) {
  if (heat.stage().empty())
    heats.clear();
  else
    heats[heat.stage()] = {heat.lines().begin(), heat.lines().end()};
  viewport()->update();
}

double CodePane::heatOf(int line) const {
  const auto own = heats.find(stage);
  return own != heats.end() && own->second.contains(line) ? own->second.at(line) : 0;
}

void CodePane::setRows(std::shared_ptr<Rows> newRows) {
  if (shownRows)
    shownRows->disconnect(this);
  shownRows = std::move(newRows);
  connect(shownRows.get(), &Rows::aboutToChange, this, [this] {
    const Rows::Strip *top = stripAt(0);
    topRow = top ? top->row : 0;
  });
  connect(shownRows.get(), &Rows::laidOutAgain, this, [this] {
    updateScrollBars();
    const auto &strips = rows().strips();
    verticalScrollBar()->setValue(std::ranges::lower_bound(strips, topRow, {}, &Rows::Strip::row) -
                                  strips.begin());
  });
  cursor.reset();
  markedSymbol.Clear();
  lineErrors.clear();
  setSelectedOps({});
  updateScrollBars();
}

void CodePane::setSelectedOps(std::vector<int> ops) {
  selectedOps = std::move(ops);
  linesOfSelectedOps = listing() ? listing()->linesOf(selectedOps) : std::vector<int>();
  std::erase_if(linesOfSelectedOps, [this](int line) { return !rows().isShown(line, paneSide); });
  landmarks = linesOfSelectedOps;
  std::erase_if(landmarks, [this](int line) { return listing()->isConstant(line); });
  if (landmarks.empty())
    landmarks = linesOfSelectedOps;
  auto isSame = [this](int line) { return !rows().isChanged(rows().rowOf(line, paneSide)); };
  if (!std::ranges::all_of(landmarks, isSame))
    std::erase_if(landmarks, isSame);
  if (listing())
    landmarks = inFullestFunction(*listing(), landmarks);
  selectedRanges.clear();
  for (int line : linesOfSelectedOps)
    if (int op = listing()->opAt(line);
        op >= 0 && (selectedRanges.empty() || selectedRanges.rbegin()->second < line))
      selectedRanges.emplace_hint(selectedRanges.end(), line, listing()->record().last_lines(op));
  viewport()->update();
  verticalScrollBar()->update();
}

std::optional<int> CodePane::offsetOfSelection() const {
  auto line = std::ranges::lower_bound(landmarks, topLine());
  if (line == landmarks.end())
    return std::nullopt;
  int offset = rows().stripOf({*line, 0}, paneSide) - verticalScrollBar()->value();
  return offset >= 0 && offset < stripsInSight() ? std::optional(offset) : std::nullopt;
}

void CodePane::showSelection(std::optional<int> offset) {
  rows().reveal(linesOfSelectedOps, paneSide);
  // In the last rows, what follows the selection would be out of sight.
  const int lowest = 2 * stripsInSight() / 3;
  if (linesOfSelectedOps.empty() || (!offset && offsetOfSelection().value_or(INT_MAX) <= lowest))
    return;
  verticalScrollBar()->setValue(rows().stripOf({landmarks.front(), 0}, paneSide) -
                                std::min(offset.value_or(stripsInSight() / 4), lowest));
}

void CodePane::setSymbol(records::Symbol symbol) {
  markedSymbol = std::move(symbol);
  viewport()->update();
}

void CodePane::setErrors(std::map<int, QString> errors) {
  lineErrors = std::move(errors);
  viewport()->update();
}

void CodePane::setSearch(const QRegularExpression &expression) {
  search = expression;
  viewport()->update();
}

void CodePane::selectText(TextPosition begin, TextPosition end) {
  cursor = begin;
  anchor = end;
  bringIntoSight(end);
  bringIntoSight(begin);
}

QString CodePane::selectedText() const {
  if (!cursor)
    return {};
  std::string_view text =
      hasSelectedText() ? listing()->between(std::min(*cursor, anchor), std::max(*cursor, anchor))
                        : listing()->line(cursor->line);
  return QString::fromUtf8(text);
}

void CodePane::bringIntoSight(TextPosition position) {
  rows().reveal({position.line}, paneSide);
  if (position.column > columnsInSight())
    rows().lengthen(rows().rowOf(position.line, paneSide));
  int strip = rows().stripOf(position, paneSide);
  int top = verticalScrollBar()->value();
  if (strip == top - 1 || strip == top + stripsInSight())
    verticalScrollBar()->setValue(strip < top ? strip : top + 1);
  else if (strip < top || strip > top + stripsInSight())
    verticalScrollBar()->setValue(strip - stripsInSight() / 3);

  int x = pointOf(position).x();
  if (x < gutterWidth() || x > viewport()->width() - characterWidth())
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + x - viewport()->width() / 2);
  viewport()->update();
}

int CodePane::topLine() const {
  const auto &strips = rows().strips();
  for (size_t strip = verticalScrollBar()->value(); strip < strips.size(); ++strip)
    if (int line = rows().lineAt(strips[strip].row, paneSide); line >= 0)
      return line;
  return -1;
}

void CodePane::scrollToLine(int line) {
  if (listing() && line >= 0 && line < listing()->lineCount())
    verticalScrollBar()->setValue(rows().stripOf({line, 0}, paneSide));
}

void CodePane::scrollToRow(int row) {
  constexpr int stripsAbove = 2;
  const auto &strips = rows().strips();
  int strip = std::ranges::lower_bound(strips, row, {}, &Rows::Strip::row) - strips.begin();
  verticalScrollBar()->setValue(strip < stripsInSight() / 3 ? 0 : strip - stripsAbove);
}

qreal CodePane::characterWidth() const { return QFontMetricsF(font()).horizontalAdvance('x'); }

int CodePane::stripHeight() const {
  // By the size of the letters, since fonts differ much in the room that they claim around them.
  return std::max(fontMetrics().height(), qRound(1.42 * fontInfo().pixelSize()));
}

int CodePane::gutterWidth() const {
  int lines = listing() ? listing()->lineCount() : 0;
  if (rows().isStacked())
    lines = std::max(lines, rows().listing(Left)->lineCount());
  int digits = QString::number(std::max(100, lines)).size();
  return std::ceil((digits + 3.5) * characterWidth());
}

int CodePane::columnsInSight() const {
  constexpr int fewestColumns = 24;
  return std::max<int>(fewestColumns, (viewport()->width() - gutterWidth()) / characterWidth() - 1);
}

Side CodePane::sideIn(int row) const {
  return rows().isStacked() && rows().lineAt(row, paneSide) < 0 ? Left : paneSide;
}

std::vector<qreal> CodePane::edgesOf(const Rows::Strip &strip, qreal lastX) const {
  constexpr int tabColumns = 4;
  const Side side = sideIn(strip.row);
  std::string_view line = rows().listing(side)->line(rows().lineAt(strip.row, side));
  qreal width = characterWidth();
  qreal origin = gutterWidth() + width / 2 - horizontalScrollBar()->value();
  int column = strip.begin[side] ? rows().hangingIndent(line) : 0;
  std::vector<qreal> edges{origin + column * width};
  for (int at = strip.begin[side]; at < strip.end[side] && edges.back() <= lastX; ++at) {
    bool endsCharacter = at + 1 == std::ssize(line) || (line[at + 1] & 0xc0) != 0x80;
    column += line[at] == '\t' ? tabColumns - column % tabColumns : endsCharacter;
    edges.push_back(origin + column * width);
  }
  return edges;
}

const Rows::Strip *CodePane::stripAt(int y) const {
  int index = verticalScrollBar()->value() + std::floor(qreal(y) / stripHeight());
  return index >= 0 && index < std::ssize(rows().strips()) ? &rows().strips()[index] : nullptr;
}

QPoint CodePane::pointOf(TextPosition position) const {
  if (rows().strips().empty())
    return {};
  int index = rows().stripOf(position, paneSide);
  int y = (index - verticalScrollBar()->value()) * stripHeight() + stripHeight() / 2;
  const Rows::Strip &strip = rows().strips()[index];
  if (strip.hiddenRows || rows().lineAt(strip.row, paneSide) != position.line)
    return {gutterWidth(), y};
  std::vector<qreal> edges = edgesOf(strip, INFINITY);
  int offset = std::clamp<int>(position.column - strip.begin[paneSide], 0, edges.size() - 1);
  return {qRound(edges[offset] + characterWidth() / 3), y};
}

std::optional<TextPosition> CodePane::positionAt(QPoint point) const {
  const Rows::Strip *strip = stripAt(point.y());
  int line = strip && !strip->hiddenRows ? rows().lineAt(strip->row, paneSide) : -1;
  if (line < 0)
    return std::nullopt;
  std::vector<qreal> edges = edgesOf(*strip, point.x());
  // The first byte of the nearest character; the others have the same edge.
  auto nearest = std::ranges::lower_bound(edges, point.x() - characterWidth() / 2);
  int offset = std::min<int>(nearest - edges.begin(), edges.size() - 1);
  return TextPosition{line, strip->begin[paneSide] + offset};
}

void CodePane::updateScrollBars() {
  verticalScrollBar()->setRange(0, std::max<int>(0, rows().strips().size() - stripsInSight() + 1));
  verticalScrollBar()->setPageStep(stripsInSight());
  int longest = 0;
  for (Side side : {Left, Right})
    if (const CodeListing *text = rows().listing(side); text && !rows().wraps())
      longest = std::max(longest, text->longestLine() + 16);
  horizontalScrollBar()->setRange(0, std::max(0, longest - columnsInSight()) * characterWidth());
  horizontalScrollBar()->setPageStep(viewport()->width());
  horizontalScrollBar()->setSingleStep(3 * characterWidth());
  viewport()->update();
  Q_EMIT laidOut();
}

void CodePane::resizeEvent(QResizeEvent *) {
  updateScrollBars();
  Q_EMIT geometryChanged();
}

void CodePane::changeEvent(QEvent *event) {
  QAbstractScrollArea::changeEvent(event);
  if (event->type() == QEvent::FontChange && shownRows)
    resizeEvent(nullptr);
}

void CodePane::focusInEvent(QFocusEvent *event) {
  QAbstractScrollArea::focusInEvent(event);
  Q_EMIT focused();
}

void CodePane::mousePressEvent(QMouseEvent *event) {
  if (const Rows::Strip *strip = stripAt(event->pos().y()); strip && strip->hiddenRows)
    return rows().openGap(*strip);
  std::optional<TextPosition> position = positionAt(event->pos());
  if (!position || (event->button() != Qt::LeftButton && hasSelectedText()))
    return;
  if (stripAt(event->pos().y())->isCut)
    rows().lengthen(rows().rowOf(position->line, paneSide));
  int fromText = gutterWidth() - event->pos().x();
  if (fromText > 0 && fromText < 2.5 * characterWidth() && listing()->opensRegion(position->line))
    return rows().toggleRegion(position->line, paneSide);

  bool extends = cursor && event->modifiers().testFlag(Qt::ShiftModifier);
  cursor = position;
  viewport()->update();
  if (extends)
    return;
  anchor = *position;
  if (event->modifiers().testFlag(Qt::ControlModifier))
    Q_EMIT definitionWanted(*position);
  else
    Q_EMIT placeChosen(*position);
}

void CodePane::mouseMoveEvent(QMouseEvent *event) {
  std::optional<TextPosition> position = positionAt(event->pos());
  if (!position || !cursor || !event->buttons().testFlag(Qt::LeftButton))
    return;
  cursor = position;
  if (!viewport()->rect().contains(event->pos()))
    bringIntoSight(*position);
  viewport()->update();
}

void CodePane::mouseDoubleClickEvent(QMouseEvent *event) {
  std::optional<TextPosition> position = positionAt(event->pos());
  if (!position || event->pos().x() < gutterWidth())
    return mousePressEvent(event);
  for (const Token &token : tokenize(listing()->line(position->line), listing()->kind()))
    if (token.begin <= position->column && position->column <= token.end &&
        token.style != Style::Punctuation)
      return selectText({position->line, token.begin}, {position->line, token.end});
}

std::optional<TextPosition> CodePane::positionAfterKey(const QKeyEvent &event) const {
  TextPosition from = cursor.value_or(TextPosition{topLine(), 0});
  const auto &strips = rows().strips();
  auto within = [&](int line, int column) {
    std::string_view text = listing()->line(line);
    column = std::clamp<int>(column, 0, text.size());
    while (column < std::ssize(text) && (text[column] & 0xc0) == 0x80)
      column += event.key() == Qt::Key_Left && column > 0 ? -1 : 1;
    return TextPosition{line, column};
  };
  // Goes on past gaps, folded regions and rows that only the other side has.
  auto byStrips = [&](int distance) {
    int strip = std::clamp<int>(rows().stripOf(from, paneSide) + distance, 0, strips.size() - 1);
    for (; strip >= 0 && strip < std::ssize(strips); strip += distance < 0 ? -1 : 1)
      if (int line = rows().lineAt(strips[strip].row, paneSide);
          line >= 0 && line != from.line && !strips[strip].hiddenRows)
        return within(line, from.column);
    return from;
  };
  bool toEdgeOfText = event.modifiers().testFlag(Qt::ControlModifier);
  switch (event.key()) {
  case Qt::Key_Up:
    return byStrips(-1);
  case Qt::Key_Down:
    return byStrips(1);
  case Qt::Key_PageUp:
    return byStrips(-stripsInSight());
  case Qt::Key_PageDown:
    return byStrips(stripsInSight());
  case Qt::Key_Left:
    return within(from.line, from.column - 1);
  case Qt::Key_Right:
    return within(from.line, from.column + 1);
  case Qt::Key_Home:
    return within(toEdgeOfText ? 0 : from.line, 0);
  case Qt::Key_End:
    return within(toEdgeOfText ? listing()->lineCount() - 1 : from.line, INT_MAX);
  default:
    return std::nullopt;
  }
}

void CodePane::keyPressEvent(QKeyEvent *event) {
  std::optional<TextPosition> position = topLine() < 0 ? std::nullopt : positionAfterKey(*event);
  if (!position)
    return QAbstractScrollArea::keyPressEvent(event);
  bool extends = cursor && event->modifiers().testFlag(Qt::ShiftModifier);
  cursor = position;
  bringIntoSight(*position);
  if (!extends) {
    anchor = *position;
    Q_EMIT placeChosen(*position);
  }
}

bool CodePane::viewportEvent(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QAbstractScrollArea::viewportEvent(event);
  auto *help = static_cast<QHelpEvent *>(event);
  std::optional<TextPosition> position = positionAt(help->pos());
  if (position && lineErrors.contains(position->line))
    QToolTip::showText(help->globalPos(), plainToolTip(lineErrors[position->line]), this);
  else if (position)
    Q_EMIT hovered(*position, help->globalPos());
  return true;
}

} // namespace stairwell
