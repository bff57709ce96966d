#pragma once

#include "views/frame/Workbench.h"

class QLabel;
class QProgressBar;
class QStatusBar;

namespace stairwell {

class Banner;

/// Tells how the compile goes, in the status bar and, when it stops short, in a banner.
class CompileStatus : public QObject {
  Q_OBJECT

public:
  CompileStatus(Workbench &workbench, QStatusBar &bar, Banner &offer, Banner &fault);

private:
  void showProgress();
  void showOutcome();
  void showConflict(const QString &message);
  void showSelection();

  Workbench &workbench;
  Banner &offer, &fault;
  QLabel *picked, *summary;
  QProgressBar *progress;
  QAction *cancel, *resume;
  Compilation::State lastState = Compilation::State::Closed;
  bool hasOfferedRunLine = false;
};

} // namespace stairwell
