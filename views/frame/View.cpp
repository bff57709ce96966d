#include "views/frame/View.h"

#include "views/frame/Theme.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

namespace stairwell {

View::View(Workbench &workbench) : workbench(workbench) {
  timer.setSingleShot(true);
  connect(&timer, &QTimer::timeout, this, [this] {
    // A step concerns every view. After a slow one, keys and painting get their turn.
    constexpr int slowMs = 3, pauseMs = 3;
    static QDeadlineTimer pause;
    if (!pause.hasExpired())
      return timer.start(pauseMs);
    QElapsedTimer clock;
    clock.start();
    stale = false;
    refresh();
    if (clock.elapsed() >= slowMs)
      pause.setRemainingTime(pauseMs);
  });
  connect(&workbench.compilation, &Compilation::fileChanged, this, &View::invalidate);
  connect(&Theme::instance(), &Theme::changed, this, &View::invalidate);
}

Placeholder *View::cover(QWidget *content) {
  auto *placeholder = new Placeholder(content);
  connect(placeholder, &Placeholder::emptinessChanged, this, [this](bool isEmpty) {
    if (std::exchange(empty, isEmpty) != isEmpty)
      Q_EMIT emptinessChanged();
  });
  return placeholder;
}

void View::invalidate() {
  stale = true;
  setInSight(inSight);
}

void View::setInSight(bool isInSight) {
  inSight = isInSight;
  if (inSight && stale)
    timer.start(0);
  else
    timer.stop();
}

} // namespace stairwell
