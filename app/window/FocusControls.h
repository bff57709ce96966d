#pragma once

#include "views/frame/Workbench.h"

class QLabel;
class QToolBar;

namespace stairwell {

class Banner;

/// The commands that narrow and widen the focus, and what the tool bar says of it.
class FocusControls : public QObject {
  Q_OBJECT

public:
  FocusControls(Workbench &workbench, Banner &offer, QObject *parent);

  void addTo(QToolBar &bar);

private:
  void update();

  Workbench &workbench;
  QAction *narrow, *widen, *innerLoop;
};

} // namespace stairwell
