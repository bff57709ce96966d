#include "views/ir/ReplaceBar.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextBlock>

namespace stairwell {

ReplaceBar::ReplaceBar(QPlainTextEdit &editor)
    : PatternBar(tr("Find")), editor(editor), replacement(new QLineEdit), tally(makeDimLabel()) {
  addAction(Theme::icon("previous"), tr("Previous match"), this, [this] { step(-1); });
  addAction(Theme::icon("next"), tr("Next match"), this, [this] { step(1); });
  replacement->setObjectName("replacement");
  replacement->setPlaceholderText(tr("Replace with"));
  replacement->setToolTip(tr("After a regular expression, \\1 stands for its first group"));
  addWidget(replacement);
  addAction(tr("Replace"), this, &ReplaceBar::replaceOne)->setObjectName("replaceOne");
  addAction(tr("Replace All"), this, &ReplaceBar::replaceAll)->setObjectName("replaceAll");
  tally->setIndent(6);
  addWidget(tally);
  addAction(Theme::icon("close"), tr("Close"), this, &QWidget::hide);
  hide();

  connect(this, &PatternBar::patternChanged, this, [this] { step(0); });
  connect(this, &PatternBar::returnPressed, this, [this] {
    step(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
  });
  connect(replacement, &QLineEdit::returnPressed, this, &ReplaceBar::replaceOne);
}

void ReplaceBar::beginWithSelection() {
  const QString selected = editor.textCursor().selectedText();
  begin(selected.contains(QChar::ParagraphSeparator) ? QString()
        : request().regular_expression()             ? QRegularExpression::escape(selected)
                                                     : selected);
}

void ReplaceBar::step(int direction) {
  const QRegularExpression pattern = expression();
  tally->setText(pattern.isValid() ? QString() : pattern.errorString());
  if (!pattern.isValid() || pattern.pattern().isEmpty())
    return;
  QTextDocument::FindFlags flags;
  flags.setFlag(QTextDocument::FindBackward, direction < 0);
  flags.setFlag(QTextDocument::FindCaseSensitively, request().match_case());
  const QTextCursor cursor = editor.textCursor();
  QTextDocument &text = *editor.document();
  QTextCursor found =
      text.find(pattern, direction > 0 ? cursor.selectionEnd() : cursor.selectionStart(), flags);
  if (found.isNull())
    found = text.find(pattern, direction < 0 ? text.characterCount() - 1 : 0, flags);
  if (found.isNull())
    tally->setText(tr("No matches"));
  else
    editor.setTextCursor(found);
}

QString ReplaceBar::replaced(QString text) const {
  const records::FindRequest asked = request();
  if (asked.regular_expression())
    return text.replace(expression(), replacement->text());
  return text.replace(QString::fromStdString(asked.pattern()), replacement->text(),
                      asked.match_case() ? Qt::CaseSensitive : Qt::CaseInsensitive);
}

void ReplaceBar::replaceOne() {
  const QString selected = editor.textCursor().selectedText();
  if (!editor.isReadOnly() && !selected.isEmpty() && expression().isValid() &&
      expression().match(selected).captured() == selected)
    editor.insertPlainText(replaced(selected));
  step(0);
}

void ReplaceBar::replaceAll() {
  const QRegularExpression pattern = expression();
  if (editor.isReadOnly() || !pattern.isValid() || pattern.pattern().isEmpty())
    return;
  int count = 0;
  QTextCursor cursor(editor.document());
  cursor.beginEditBlock();
  for (QTextBlock block = editor.document()->begin(); block.isValid(); block = block.next()) {
    const int before = count;
    for (auto matches = pattern.globalMatch(block.text()); matches.hasNext(); matches.next())
      ++count;
    if (count == before)
      continue;
    const QString line = replaced(block.text());
    cursor.setPosition(block.position());
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    cursor.insertText(line);
  }
  cursor.endEditBlock();
  tally->setText(tr("Replaced: %L1").arg(count));
}

void ReplaceBar::keyPressEvent(QKeyEvent *event) {
  if (event->key() != Qt::Key_Escape)
    return PatternBar::keyPressEvent(event);
  hide();
  editor.setFocus();
}

} // namespace stairwell
