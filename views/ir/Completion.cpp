#include "views/ir/Completion.h"

#include <QAbstractItemView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBlock>

namespace stairwell {

Completion::Completion(QPlainTextEdit &editor) : QObject(&editor), editor(editor) {
  completer.setWidget(&editor);
  completer.popup()->setObjectName("completions");
  connect(&completer, qOverload<const QString &>(&QCompleter::activated), this,
          [this](const QString &name) {
            this->editor.insertPlainText(name.mid(wordAtCursor().size()));
          });
}

QString Completion::wordAtCursor() const {
  static const QRegularExpression word(R"([%@^]?[\w.$]*\z)");
  const QTextCursor cursor = editor.textCursor();
  return word.match(cursor.block().text().left(cursor.positionInBlock()).right(200)).captured();
}

/// The nearest above the cursor first. Values are those of its own function.
QStringList Completion::namesInText(QChar sigil) const {
  constexpr int mostLines = 5000;
  const QRegularExpression name(QRegularExpression::escape(sigil) + R"([\w.$]+)");
  QStringList found;
  QTextBlock block = editor.textCursor().block();
  for (int lines = 0; block.isValid() && lines < mostLines; ++lines, block = block.previous()) {
    const QString text = block.text();
    for (const QRegularExpressionMatch &match : name.globalMatch(text))
      found << match.captured();
    if (sigil != u'@' && text.contains("func "))
      break;
  }
  found.removeDuplicates();
  return found;
}

void Completion::offer(bool isAsked) {
  const QString word = wordAtCursor();
  const bool isName = !word.isEmpty() && QStringView(u"%@^").contains(word.front());
  if (!isAsked && !isName && (!word.contains(u'.') || !word.front().isLetter()))
    return close();
  QStringList candidates = isName ? namesInText(word.front()) : opNames;
  // Return must end the line once a name is whole. What is being typed is itself in the text.
  const bool isWhole = isName ? word.back().isDigit() : candidates.contains(word);
  candidates.removeAll(word);
  names.setStringList(candidates);
  completer.setCompletionPrefix(word);
  if (completer.completionCount() == 0 || (isWhole && !isAsked))
    return close();
  QAbstractItemView &list = *completer.popup();
  list.setFont(editor.font());
  QRect place = editor.cursorRect().translated(editor.viewport()->pos());
  place.translate(-editor.fontMetrics().horizontalAdvance(word), 0);
  place.setWidth(list.sizeHintForColumn(0) + 2 * list.verticalScrollBar()->sizeHint().width());
  completer.complete(place);
  list.setCurrentIndex(completer.completionModel()->index(0, 0));
}

void Completion::close() { completer.popup()->hide(); }

bool Completion::takes(int key) const {
  return completer.popup()->isVisible() && (key == Qt::Key_Return || key == Qt::Key_Enter ||
                                            key == Qt::Key_Tab || key == Qt::Key_Escape);
}

} // namespace stairwell
