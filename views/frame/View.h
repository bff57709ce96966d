#pragma once

#include "views/frame/Placeholder.h"
#include "views/frame/Workbench.h"

#include <QTimer>
#include <QWidget>

namespace stairwell {

/// The content of a dock, which does no work while nobody can see it. A view connects the signals
/// that concern it to invalidate(), and sends its requests from refresh(). Another file or theme
/// invalidates every view. Its dock's title is its windowTitle().
class View : public QWidget {
  Q_OBJECT

public:
  /// Has refresh() called once, soon, or when the view next comes into sight.
  void invalidate();
  /// False while its dock is closed or behind another tab.
  bool isInSight() const { return inSight; }
  void setInSight(bool isInSight);
  /// Whether it only says why it has nothing to show.
  bool isEmpty() const { return empty; }
  /// Screenshots and tests wait for this and for the workers. Override it to add work on threads.
  virtual bool isBusy() const { return timer.isActive(); }

Q_SIGNALS:
  /// Asks the window to open the dock and bring it to the front, as when one of its actions runs.
  void wantsAttention();
  void emptinessChanged();

protected:
  explicit View(Workbench &workbench);
  virtual void refresh() = 0;
  /// Makes the placeholder whose message means that the whole view is empty.
  Placeholder *cover(QWidget *content);

  Workbench &workbench;

private:
  QTimer timer;
  bool stale = true;
  bool inSight = false;
  bool empty = false;
};

} // namespace stairwell
