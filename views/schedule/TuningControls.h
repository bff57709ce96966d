#pragma once

#include "compiler_core/records/Schedules.pb.h"
#include "views/frame/Workbench.h"

class QSpinBox;
class QToolBar;

namespace stairwell {

class TrialPlot;

/// Starts and stops tuning, makes its result one change of the recipe, and reads and writes files
/// of schedules.
class TuningControls : public QObject {
  Q_OBJECT

public:
  /// Its controls go at the end of `bar`.
  TuningControls(Workbench &workbench, QToolBar &bar, TrialPlot &plot);

  /// What "Tune Kernel" tunes, empty for none.
  void setSubject(const std::string &key);
  void load(const QString &path);
  void save(const QString &path);
  bool isTuning() const { return channel.isBusy(); }

Q_SIGNALS:
  void started();
  void said(const QString &status);
  void failed(const QString &message);

private:
  void start(const std::string &key);
  void keepBest();
  void use(const records::Steering &steering, const QString &description);
  void updateActions();

  Workbench &workbench;
  TrialPlot &plot;
  Channel channel, files;
  std::string kernel;
  std::optional<records::Tuned> best;
  QSpinBox *seconds;
  QAction *tuneKernel, *tuneModel, *stop, *loadAction, *saveAction;
};

} // namespace stairwell
