#include "views/frame/Chooser.h"

#include "views/frame/Theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeView>
#include <QVBoxLayout>

namespace stairwell {

Chooser::Chooser(QWidget *parent, const QString &prompt, const std::vector<Choice> &choices,
                 std::function<void(int)> choose)
    : QDialog(parent->window(), Qt::Popup), field(new QLineEdit), list(new QTreeView) {
  setObjectName("chooser");
  setAttribute(Qt::WA_DeleteOnClose);
  for (const Choice &choice : choices) {
    auto *name = new QStandardItem(choice.name);
    name->setData(choice.name + ' ' + choice.detail);
    auto *detail = new QStandardItem(choice.detail);
    detail->setForeground(Theme::colors().dimText);
    model.appendRow({name, detail});
  }
  filter.setSourceModel(&model);
  filter.setFilterRole(Qt::UserRole + 1);

  field->setPlaceholderText(prompt);
  field->setTextMargins(4, 4, 4, 4);
  field->installEventFilter(this);
  list->setModel(&filter);
  list->setHeaderHidden(true);
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setFrameShape(QFrame::NoFrame);
  list->setFocusPolicy(Qt::NoFocus);
  list->setEditTriggers(QAbstractItemView::NoEditTriggers);
  list->setStyleSheet("QTreeView::item { padding: 3px; }");
  auto *layout = new QVBoxLayout(this);
  layout->addWidget(field);
  layout->addWidget(list);

  auto chooseCurrent = [this, choose = std::move(choose)] {
    QModelIndex current = filter.mapToSource(list->currentIndex());
    if (!current.isValid())
      return;
    accept();
    choose(current.row());
  };
  connect(field, &QLineEdit::textChanged, this, &Chooser::narrow);
  connect(field, &QLineEdit::returnPressed, this, chooseCurrent);
  connect(list, &QTreeView::clicked, this, chooseCurrent);

  int line = fontMetrics().height();
  resize(46 * line, 28 * line);
  list->setColumnWidth(0, 22 * line);
  move(parentWidget()->mapToGlobal(QPoint((parentWidget()->width() - width()) / 2, 4 * line)));
  narrow({});
  show();
  field->setFocus();
}

void Chooser::narrow(const QString &typed) {
  QString everyWord = "^";
  // Without its ending, "fusion" finds "fuse" too.
  static const QRegularExpression ending("(?<=[a-z]{3})(ation|ion|ing|ed|er|es|e|s)$");
  for (QString &word : typed.split(' ', Qt::SkipEmptyParts))
    everyWord += "(?=.*" + QRegularExpression::escape(word.remove(ending)) + ')';
  filter.setFilterRegularExpression(
      QRegularExpression(everyWord, QRegularExpression::CaseInsensitiveOption));

  // The best match is a whole name, then the start of one, and then a part.
  QModelIndex best = filter.index(0, 0);
  for (Qt::MatchFlag how : {Qt::MatchContains, Qt::MatchStartsWith, Qt::MatchFixedString})
    best = filter.match(filter.index(0, 0), Qt::DisplayRole, typed, 1, how).value(0, best);
  list->setCurrentIndex(best);
}

bool Chooser::eventFilter(QObject *, QEvent *event) {
  if (event->type() != QEvent::KeyPress)
    return false;
  int key = static_cast<QKeyEvent *>(event)->key();
  if (key != Qt::Key_Up && key != Qt::Key_Down && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
    return false;
  QApplication::sendEvent(list, event);
  return true;
}

} // namespace stairwell
