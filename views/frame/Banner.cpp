#include "views/frame/Banner.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace stairwell {

Banner::Banner(const QString &name, Tone tone)
    : tone(tone), label(makeLabel()), buttons(new QHBoxLayout) {
  setObjectName(name);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto *dismiss = new QToolButton;
  dismiss->setIcon(Theme::icon("close"));
  dismiss->setToolTip(tr("Dismiss"));
  dismiss->setAutoRaise(true);

  auto *layout = new QHBoxLayout(this);
  layout->setContentsMargins(14, 5, 6, 6);
  layout->addWidget(label, 1);
  layout->addLayout(buttons);
  layout->addWidget(dismiss);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  hide();
}

void Banner::showMessage(const QString &text, const QString &buttonText,
                         std::function<void()> act) {
  constexpr int longestText = 400, mostLines = 4;
  QString shown = text.left(longestText).section('\n', 0, mostLines - 1);
  label->setText(shown == text ? text : shown + u'…');
  // Later, since the action of one of them may be what shows this message.
  for (QPushButton *old : findChildren<QPushButton *>()) {
    old->setParent(nullptr);
    old->deleteLater();
  }
  if (!buttonText.isEmpty())
    addButton(buttonText, std::move(act));
  show();
}

void Banner::addButton(const QString &text, std::function<void()> act) {
  auto *button = new QPushButton(text);
  buttons->addWidget(button);
  connect(button, &QPushButton::clicked, this, [this, act = std::move(act)] {
    hide();
    act();
  });
}

QString Banner::message() const { return isHidden() ? QString() : label->text(); }

void Banner::paintEvent(QPaintEvent *) {
  const Colors &colors = Theme::colors();
  QPainter painter(this);
  painter.fillRect(rect(), tone == Tone::Fault ? colors.errorFill : colors.addedFill);
  painter.fillRect(0, 0, 3, height(), tone == Tone::Fault ? colors.error : colors.accent);
  painter.fillRect(0, height() - 1, width(), 1, colors.border);
}

} // namespace stairwell
