#include "views/ir/CodeEditor.h"

#include "views/frame/Theme.h"
#include "views/ir/Highlighting.h"

#include <QPainter>
#include <QTextBlock>

namespace stairwell {

CodeEditor::CodeEditor() : gutter(new QWidget(this)) {
  setFrameShape(QFrame::NoFrame);
  setLineWrapMode(NoWrap);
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

void CodeEditor::load(std::shared_ptr<const CodeListing> listing, int line) {
  source = std::move(listing);
  loadedLines = 0;
  startLine = line;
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
  source.reset();
  setUndoRedoEnabled(true);
  setReadOnly(false);
  document()->setModified(false);
  goTo(startLine, 0);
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
  QList<QTextEdit::ExtraSelection> marks;
  for (int line : errors) {
    QTextEdit::ExtraSelection &mark = marks.emplace_back();
    mark.cursor = QTextCursor(document()->findBlockByNumber(line));
    mark.format.setBackground(Theme::colors().errorFill);
    mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  }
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
  if (isReadOnly() || event->modifiers() != Qt::NoModifier)
    return QPlainTextEdit::keyPressEvent(event);
  if (event->key() == Qt::Key_Tab)
    return insertPlainText("  ");
  if (event->key() != Qt::Key_Return)
    return QPlainTextEdit::keyPressEvent(event);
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
