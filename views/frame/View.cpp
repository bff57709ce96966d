#include "views/frame/View.h"

#include "views/frame/Theme.h"

namespace stairwell {

View::View(Workbench &workbench) : workbench(workbench) {
  timer.setSingleShot(true);
  connect(&timer, &QTimer::timeout, this, [this] {
    stale = false;
    refresh();
  });
  connect(&workbench.compilation, &Compilation::fileChanged, this, &View::invalidate);
  connect(&Theme::instance(), &Theme::changed, this, &View::invalidate);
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
