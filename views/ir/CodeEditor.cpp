#include "views/ir/CodeEditor.h"

#include "views/frame/Theme.h"
#include "views/ir/Completion.h"
#include "views/ir/Highlighting.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace stairwell {

namespace {

QTextEdit::ExtraSelection wholeLine(const QTextBlock &block, const QColor &fill) {
  QTextEdit::ExtraSelection mark{.cursor = QTextCursor(block)};
  mark.cursor.movePosition(QTextCursor::NextBlock, QTextCursor::KeepAnchor);
  mark.format.setBackground(fill);
  mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  return mark;
}

} // namespace

CodeEditor::CodeEditor() : gutter(new QWidget(this)), names(new Completion(*this)) {
  setFrameShape(QFrame::NoFrame);
  gutter->installEventFilter(this);
  highlighter.setSingleShot(true);
  connect(&loader, &QTimer::timeout, this, &CodeEditor::loadMore);
  connect(&highlighter, &QTimer::timeout, this, &CodeEditor::highlightLinesInSight);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
  connect(this, &QPlainTextEdit::updateRequest, this, [this] {
    gutter->update();
    highlighter.start(0);
  });
}

void CodeEditor::load(std::shared_ptr<const CodeListing> listing, Start where) {
  source = std::move(listing);
  loadedLines = 0;
  start = std::move(where);
  selectedLines.clear();
  setUndoRedoEnabled(false);
  setReadOnly(true);
  clear();
  setErrorLines({});
  loader.start(0);
}

void CodeEditor::loadMore() {
  constexpr int linesAtOnce = 2000;
  int end = std::min(source->lineCount(), loadedLines + linesAtOnce);
  QTextCursor cursor(document());
  cursor.movePosition(QTextCursor::End);
  cursor.insertText(QString::fromUtf8(source->between({loadedLines, 0}, {end, 0})));
  loadedLines = end;
  if (end < source->lineCount())
    return;
  loader.stop();
  showStart();
  source.reset();
  setUndoRedoEnabled(true);
  setReadOnly(false);
  document()->setModified(false);
}

void CodeEditor::showStart() {
  constexpr size_t mostMarked = 2000;
  for (int line : std::span(start.marked).first(std::min(mostMarked, start.marked.size())))
    selectedLines << wholeLine(document()->findBlockByNumber(line), Theme::colors().selectedFill);
  setErrorLines({});
  auto offsetOf = [this](TextPosition place) -> int {
    const int line = std::clamp(place.line, 0, source->lineCount() - 1);
    return document()->findBlockByNumber(line).position() +
           QString::fromUtf8(source->line(line).substr(0, place.column)).size();
  };
  QTextCursor cursor(document());
  cursor.setPosition(offsetOf(start.anchor));
  cursor.setPosition(offsetOf(start.cursor), QTextCursor::KeepAnchor);
  verticalScrollBar()->setValue(document()->findBlockByNumber(start.topLine).firstLineNumber());
  setTextCursor(cursor);
  if (cursorRect().bottom() > viewport()->height() * 3 / 4)
    centerCursor();
}

void CodeEditor::goTo(int line, int column) {
  QTextBlock block = document()->findBlockByNumber(std::clamp(line, 0, blockCount() - 1));
  QTextCursor cursor(block);
  cursor.setPosition(block.position() + std::clamp(column, 0, block.length() - 1));
  setTextCursor(cursor);
  centerCursor();
}

void CodeEditor::setErrorLines(std::vector<int> lines) {
  errors = std::move(lines);
  QList<QTextEdit::ExtraSelection> marks = selectedLines;
  for (int line : errors)
    marks << wholeLine(document()->findBlockByNumber(line), Theme::colors().errorFill);
  setExtraSelections(marks);
  gutter->update();
}

void CodeEditor::highlightLinesInSight() {
  int remaining = viewport()->height() / fontMetrics().height() + 2;
  for (QTextBlock block = firstVisibleBlock(); block.isValid() && remaining-- > 0;
       block = block.next()) {
    QList<QTextLayout::FormatRange> formats;
    // Latin-1 has a byte for each character, so that columns agree.
    for (const Token &token :
         tokenize(block.text().toLatin1().toStdString(), records::Stage::MLIR)) {
      formats.push_back({token.begin, token.end - token.begin, {}});
      formats.back().format.setForeground(colorOf(token.style));
    }
    if (formats == block.layout()->formats())
      continue;
    block.layout()->setFormats(formats);
    document()->markContentsDirty(block.position(), block.length());
  }
}

void CodeEditor::placeGutter() {
  int digits = QString::number(std::max(100, blockCount())).size();
  int width = (digits + 3) * fontMetrics().horizontalAdvance('x');
  setViewportMargins(width, 0, 0, 0);
  gutter->setGeometry(0, 0, width, viewport()->height());
}

void CodeEditor::paintGutter() {
  QPainter painter(gutter);
  painter.setFont(font());
  painter.fillRect(gutter->rect(), Theme::colors().canvas);
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    QRectF area = blockBoundingGeometry(block).translated(contentOffset());
    if (area.top() > gutter->height())
      break;
    bool isWrong = std::ranges::count(errors, block.blockNumber()) > 0;
    painter.setPen(isWrong ? Theme::colors().error : Theme::colors().dimText);
    area.setLeft(0);
    area.setRight(gutter->width() - 2 * fontMetrics().horizontalAdvance('x'));
    painter.drawText(area, Qt::AlignRight, QString::number(block.blockNumber() + 1));
  }
}

void CodeEditor::resizeEvent(QResizeEvent *event) {
  QPlainTextEdit::resizeEvent(event);
  placeGutter();
}

void CodeEditor::keyPressEvent(QKeyEvent *event) {
  if (names->takes(event->key()))
    return event->ignore();
  const bool isPlain = !isReadOnly() && event->modifiers() == Qt::NoModifier;
  if (isPlain && event->key() == Qt::Key_Tab)
    return insertPlainText("  ");
  if (!isPlain || event->key() != Qt::Key_Return) {
    const int revision = document()->revision();
    QPlainTextEdit::keyPressEvent(event);
    if (document()->revision() != revision && !event->modifiers().testFlag(Qt::ControlModifier))
      names->offer(/*isAsked=*/false);
    else if (event->key() != Qt::Key_Shift)
      names->close();
    return;
  }
  QString line = textCursor().block().text().left(textCursor().positionInBlock());
  insertPlainText('\n' + line.left(line.indexOf(QRegularExpression("[^ ]|$"))));
  ensureCursorVisible();
}

bool CodeEditor::eventFilter(QObject *watched, QEvent *event) {
  if (watched != gutter || event->type() != QEvent::Paint)
    return QPlainTextEdit::eventFilter(watched, event);
  paintGutter();
  return true;
}

} // namespace stairwell
