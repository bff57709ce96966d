#pragma once

#include "compiler_core/records/Run.pb.h"
#include "views/frame/View.h"
#include "views/run/InputChoice.h"
#include "views/run/RunSettings.h"
#include "views/run/TensorList.h"

#include <QFutureWatcher>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QToolBar;

namespace stairwell {

class Banner;
class ComparisonBar;
class InputEditor;
class TensorPane;

/// Runs the compiled model, and shows its inputs, its outputs and any value in between.
class RunView : public View {
  Q_OBJECT

public:
  explicit RunView(Workbench &workbench);

  bool isBusy() const override;

  // What the actions do once their file dialogs have closed.
  void saveTensor(const QString &path);
  void loadLabels(const QString &path);
  void compareWith(const QStringList &expectedOutputs);
  /// Against the tensors of an .npz file or, given none, for NaN and infinity.
  void findBadNode(const QString &referenceValues);
  void reduceInto(const QString &folder);

protected:
  void refresh() override;

private:
  QToolBar *makeControls();
  void addInvestigations(QToolBar *bar);
  QAction *addCommand(const QString &name, const QString &text, QKeyCombination keys,
                      std::function<void()> act);
  void editSettings();
  void updateActions();

  RunSettings settings() const { return RunSettings::of(workbench.compilation); }
  records::Inputs inputs() const { return settings().inputs; }
  void chooseData(int row);
  void chooseInput(const InputChoice &choice);
  void protectFiles();
  void listData();
  void listSignature();
  QString defaultSource() const;
  void showSources();

  bool isCompiledForInputs() const;
  void compileForInputs();
  /// Waits for the pipeline if it is still running.
  void runModel();
  void runStage(const std::string &stage);
  void send(const google::protobuf::Message &request, const QString &doing);
  /// At the user's wish, which is answered with where the run was.
  void stop();
  /// For a run that no longer fits the file or the pipeline.
  void cancel();
  void showResult(records::RunResult &result);
  /// On another thread.
  void compareOutputs(std::vector<TensorEntry> outputs);
  void showEntry();
  void showTensor();

  void probe();
  void showProbes(std::vector<TensorEntry> probes);
  void blame();

  Channel channel, saver;
  QComboBox *dataSets;
  QLabel *status;
  Banner *fault, *finding;
  TensorList *list;
  InputEditor *editor;
  ComparisonBar *comparison;
  TensorPane *pane;
  QPlainTextEdit *printed;
  Placeholder *placeholder, *noValues;
  /// Those that need an open model that can run, and a free worker.
  QList<QAction *> startActions;
  QAction *cancelAction = nullptr, *saveAction = nullptr;

  QStringList expectedFiles;
  /// What `list` was made for.
  std::string listedSignature;
  bool waitsForPipeline = false;
  QFutureWatcher<std::vector<TensorEntry>> comparer;
  QFutureWatcher<SharedTensor> subtracter;
  bool comparing = false, subtracting = false;
};

} // namespace stairwell
