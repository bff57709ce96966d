#pragma once

#include "views/run/RunToolBar.h"
#include "views/run/TensorList.h"

#include <QFutureWatcher>

class QPlainTextEdit;

namespace stairwell {

class Banner;
class ComparisonBar;
class InputEditor;
class TensorPane;

/// Shows a run's inputs, its outputs and any value in between.
class RunView : public View {
  Q_OBJECT

public:
  explicit RunView(Workbench &workbench);

  bool isBusy() const override;

  // What the actions do once their file dialogs have closed.
  void saveTensor(const QString &path);
  void loadLabels(const QString &path);

  RunController runs;
  Investigations investigations;

protected:
  void refresh() override;

private:
  void followRuns();
  void followInvestigations();

  void listSignature();
  QString defaultSource() const;
  void showSources();

  void showResult(records::RunResult &result);
  /// On another thread.
  void compareOutputs(std::vector<TensorEntry> outputs);
  void showEntry();
  void showTensor();

  RunToolBar controls;
  Channel saver;
  Banner *fault, *finding;
  TensorList *list;
  InputEditor *editor;
  ComparisonBar *comparison;
  TensorPane *pane;
  QPlainTextEdit *printed;
  Placeholder *placeholder, *noValues;

  /// What `list` was made for.
  std::string listedSignature;
  QFutureWatcher<std::vector<TensorEntry>> comparer;
  QFutureWatcher<SharedTensor> subtracter;
  bool comparing = false, subtracting = false;
};

} // namespace stairwell
