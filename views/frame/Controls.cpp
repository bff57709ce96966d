#include "views/frame/Controls.h"

#include "views/frame/Theme.h"

#include <QHeaderView>

namespace stairwell {

QLabel *makeLabel(const QString &text) {
  auto *label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  return label;
}

QLabel *makeDimLabel(const QString &text) {
  QLabel *label = makeLabel(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel *makeProblemLabel() {
  QLabel *label = makeLabel();
  label->setObjectName("problem");
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setStyleSheet("color: " + Theme::colors().error.name());
  label->hide();
  return label;
}

QLabel *makeHeading(const QString &text, qreal scale) {
  QLabel *label = makeLabel(text);
  QFont font = label->font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(true);
  label->setFont(font);
  return label;
}

QToolBar *makeToolBar() {
  auto *bar = new QToolBar;
  bar->setIconSize({16, 16});
  return bar;
}

QWidget *makeStretch() {
  auto *stretch = new QWidget;
  stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  return stretch;
}

QVBoxLayout *stack(QWidget *parent, std::initializer_list<QWidget *> widgets) {
  auto *layout = new QVBoxLayout(parent);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget *widget : widgets)
    layout->addWidget(widget);
  return layout;
}

void makeFlat(QTreeView *list) {
  list->setRootIsDecorated(false);
  list->setUniformRowHeights(true);
  list->setAllColumnsShowFocus(true);
  list->setFrameShape(QFrame::NoFrame);
  list->setEditTriggers(QAbstractItemView::NoEditTriggers);
  list->header()->setSectionsMovable(false);
}

} // namespace stairwell
