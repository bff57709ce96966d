#pragma once

#include "views/frame/View.h"
#include "views/run/Investigations.h"

class QComboBox;
class QLabel;
class QToolBar;

namespace stairwell {

/// The commands of the Run menu, their dialogs, and the bar that shows some of them.
class RunToolBar : public QObject {
  Q_OBJECT

public:
  /// The commands belong to `view`, and bring it into sight.
  RunToolBar(View &view, Workbench &workbench, RunController &runs, Investigations &investigations);

  QToolBar *widget() const { return bar; }
  void setStatus(const QString &text);
  void setCanSave(bool canSave) { saveAction->setEnabled(canSave); }
  /// The test data of the open file, and what the inputs come from now.
  void listData();

Q_SIGNALS:
  void dataChosen();
  void settingsChanged();
  void labelsChosen(const QString &path);
  void savePathChosen(const QString &path);

private:
  QAction *addCommand(const QString &name, const QString &text, QKeyCombination keys,
                      std::function<void()> act);
  void addRuns();
  void addInvestigations(Investigations &investigations);
  void chooseData(int row);
  void editSettings();
  void updateActions();

  View &view;
  Workbench &workbench;
  RunController &runs;
  QToolBar *bar;
  QComboBox *dataSets;
  QLabel *status;
  /// Those that need an open model that can run, and a free worker.
  QList<QAction *> startActions;
  QAction *cancelAction = nullptr, *saveAction = nullptr;
};

} // namespace stairwell
