#include "views/frame/Placeholder.h"

#include "views/frame/Theme.h"

#include <QEvent>
#include <QPainter>

namespace stairwell {

Placeholder::Placeholder(QWidget *covered) : QWidget(covered) {
  covered->installEventFilter(this);
  hide();
}

void Placeholder::showMessage(const QString &title, const QString &detail) {
  showProgress(title);
  body = detail;
  Q_EMIT emptinessChanged(true);
}

bool Placeholder::event(QEvent *event) {
  if (event->type() == QEvent::HideToParent)
    Q_EMIT emptinessChanged(false);
  return QWidget::event(event);
}

void Placeholder::showProgress(const QString &title) {
  heading = title;
  body.clear();
  setAccessibleName(title);
  setGeometry(parentWidget()->rect());
  raise();
  show();
  update();
}

QString Placeholder::message() const {
  return isHidden() ? QString() : (heading + '\n' + body).trimmed();
}

bool Placeholder::eventFilter(QObject *, QEvent *event) {
  if (event->type() == QEvent::Resize)
    setGeometry(parentWidget()->rect());
  return false;
}

void Placeholder::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), Theme::colors().canvas);
  QFont headingFont = font();
  headingFont.setBold(true);
  constexpr int flags = Qt::AlignHCenter | Qt::TextWordWrap;
  constexpr int gap = 6;
  // A panel that has given its room back has only a line or two.
  int margin = std::max(12, (width() - (height() < 160 ? 900 : 460)) / 2);
  QRect area = rect().adjusted(margin, 0, -margin, 0);
  int headingHeight = QFontMetrics(headingFont).boundingRect(area, flags, heading).height();
  int bodyHeight = body.isEmpty() ? 0 : fontMetrics().boundingRect(area, flags, body).height();
  area.setTop(std::max(gap, (height() - headingHeight - bodyHeight - gap) / 2));

  painter.setPen(Theme::colors().dimText);
  painter.drawText(area.adjusted(0, headingHeight + gap, 0, 0), flags, body);
  painter.setFont(headingFont);
  painter.drawText(area, flags, heading);
}

} // namespace stairwell
