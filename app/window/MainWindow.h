#pragma once

#include "app/window/WorkerPool.h"
#include "views/frame/Workbench.h"

#include <QMainWindow>

class QStackedWidget;

namespace stairwell {

class Docks;
class Document;
class Recorder;
class StartPage;

class MainWindow : public QMainWindow {
  Q_OBJECT

public:
  /// `program` is the path of the `stairwell` program, which serves as every worker and beside
  /// which the samples lie. `workerOptions` are passed on to the workers.
  explicit MainWindow(const QString &program, const QStringList &workerOptions = {});
  ~MainWindow() override;

  Workbench &workbench() { return shared; }
  WorkerPool &workers() { return pool; }
  Document &document() { return *openDocument; }

  /// Goes to an index, a pass's name or NAME#2 as soon as there is such a stage, and selects an
  /// ONNX node. Either may be empty. A `rewrite` above 0 is one of that stage's pass. If it
  /// `focuses`, every view narrows to the node's kernel.
  void goTo(const QString &stage, const QString &node, int rewrite = 0, bool focuses = false);
  /// Whether no worker and no view has anything left to do.
  bool isSettled() const;
  Recorder &recording() { return *recorder; }

Q_SIGNALS:
  /// The compile has ended without the stage that goTo() waited for.
  void stageNotFound(const QString &message);

protected:
  void closeEvent(QCloseEvent *event) override;
  void dragEnterEvent(QDragEnterEvent *event) override;
  void dropEvent(QDropEvent *event) override;

private:
  void addHistoryCommands();
  void addApplicationCommands();
  void showDocument();
  void seekStage();

  WorkerPool pool;
  Workbench shared;
  std::unique_ptr<Document> openDocument;
  std::unique_ptr<Recorder> recorder;
  QStackedWidget *pages;
  StartPage *startPage;
  Docks *docks;
  QToolBar *toolBar;
  QString soughtStage, soughtNode;
  int soughtRewrite = 0;
  bool focusesOnNode = false;
};

} // namespace stairwell
