#include "views/run/RunToolBar.h"

#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/Theme.h"
#include "views/run/RunSettingsDialog.h"

#include <QComboBox>
#include <QFileDialog>
#include <QToolButton>

namespace stairwell {

RunToolBar::RunToolBar(View &view, Workbench &workbench, RunController &runs,
                       Investigations &investigations)
    : view(view), workbench(workbench), runs(runs), bar(makeToolBar()), dataSets(new QComboBox),
      status(makeDimLabel()) {
  addRuns();
  bar->addSeparator();
  addInvestigations(investigations);
  status->setObjectName("run.status");
  status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status->setContentsMargins(8, 0, 6, 0);
  status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  status->setMinimumWidth(1);
  bar->addWidget(status);

  connect(&runs, &RunController::statusChanged, status, &QLabel::setText);
  connect(&runs, &RunController::workingChanged, this, &RunToolBar::updateActions);
  connect(&workbench.compilation, &Compilation::stagesChanged, this, &RunToolBar::updateActions);
  connect(dataSets, &QComboBox::activated, this, &RunToolBar::chooseData);
  updateActions();
}

void RunToolBar::setStatus(const QString &text) { status->setText(text); }

QAction *RunToolBar::addCommand(const QString &name, const QString &text, QKeyCombination keys,
                                std::function<void()> act) {
  return workbench.commands.add(Menu::Run, "run." + name, text, keys, &view, [this, name, act] {
    Q_EMIT view.wantsAttention();
    if (startActions.contains(workbench.commands.find("run." + name)))
      workbench.withTypingApplied(act);
    else
      act();
  });
}

void RunToolBar::addRuns() {
  auto show = [&](QAction *action, const QString &icon) {
    action->setIcon(Theme::icon(icon));
    bar->addAction(action);
    return action;
  };
  startActions << show(addCommand("run", tr("Run"), Qt::Key_F5, [this] { runs.runModel(); }),
                       "run");
  static_cast<QToolButton *>(bar->widgetForAction(startActions.back()))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  startActions << addCommand("runStage", tr("Run This Stage"), Qt::CTRL | Qt::Key_F5,
                             [this] { runs.runStage(workbench.selection.wholeStage()); });
  cancelAction = show(
      addCommand("cancel", tr("Stop the Run"), Qt::SHIFT | Qt::Key_F5, [this] { runs.stop(); }),
      "cancel");
  dataSets->setObjectName("run.data");
  dataSets->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  dataSets->setToolTip(tr("Where inputs come from, unless one is given its own values"));
  bar->addWidget(dataSets);
  show(addCommand("settings", tr("Run Settings…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F5,
                  [this] { editSettings(); }),
       "options");

  workbench.commands.addSeparator(Menu::Run);
  startActions << addCommand(
      "compare", tr("Compare Outputs with Files…"), Qt::ALT | Qt::Key_F5, [this] {
        QStringList files = QFileDialog::getOpenFileNames(
            &view, tr("Choose the Expected Outputs"), {}, tr("Tensors (*.npy *.npz *.pb *.csv)"));
        if (!files.isEmpty())
          runs.compareWith(files);
      });
  addCommand("labels", tr("Load Labels…"), Qt::ALT | Qt::Key_F6, [this] {
    QString path =
        QFileDialog::getOpenFileName(&view, tr("Choose a File with One Label on Each Line"));
    if (!path.isEmpty())
      Q_EMIT labelsChosen(path);
  });
  saveAction =
      show(addCommand("save", tr("Save the Tensor…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F6,
                      [this] {
                        QString path = chooseSavePath(
                            &view, tr("Save the Tensor"),
                            {tr("NumPy (*.npy)"), tr("ONNX tensor (*.pb)"), tr("CSV (*.csv)")});
                        if (!path.isEmpty())
                          Q_EMIT savePathChosen(path);
                      }),
           "export");
}

void RunToolBar::addInvestigations(Investigations &investigations) {
  workbench.commands.addSeparator(Menu::Run);
  auto add = [&](const QString &name, const QString &text, const QString &button,
                 QKeyCombination keys, std::function<void()> act) {
    startActions << addCommand(name, text, keys, std::move(act));
    if (button.isEmpty())
      return;
    startActions.back()->setIconText(button);
    bar->addAction(startActions.back());
  };
  add("probe", tr("Probe the Selected Tensor"), tr("Probe"), Qt::Key_F6,
      [&] { investigations.probe(); });
  add("firstNan", tr("Find the First NaN or Infinity"), tr("First NaN"), Qt::SHIFT | Qt::Key_F6,
      [&] { investigations.findBadNode({}); });
  add("compareNodes", tr("Compare Nodes with Reference Values…"), {}, Qt::CTRL | Qt::Key_F6, [&] {
    QString path = QFileDialog::getOpenFileName(&view, tr("Choose the Reference Values"), {},
                                                tr("Tensors by name (*.npz)"));
    if (!path.isEmpty())
      investigations.findBadNode(path);
  });
  add("blame", tr("Find the Pass to Blame"), tr("Blame"), Qt::Key_F7,
      [&] { investigations.blame(); });
  add("reduce", tr("Reduce to a Small Reproducer…"), {}, Qt::SHIFT | Qt::Key_F7, [&] {
    QString folder =
        QFileDialog::getExistingDirectory(&view, tr("Choose a Folder for the Reproducer"));
    if (!folder.isEmpty())
      investigations.reduceInto(folder);
  });
}

void RunToolBar::listData() {
  QString chosen = QString::fromStdString(runs.inputs().data_folder());
  QStringList folders = testDataOf(workbench.compilation);
  if (!chosen.isEmpty() && !folders.contains(chosen))
    folders << chosen;
  dataSets->clear();
  for (const QString &folder : folders)
    dataSets->addItem(QDir(folder).dirName(), folder);
  dataSets->addItem(tr("Random values"), QString(""));
  dataSets->addItem(tr("Test-data folder…"));
  dataSets->setCurrentIndex(
      static_cast<int>(chosen.isEmpty() ? folders.size() : folders.indexOf(chosen)));
}

void RunToolBar::chooseData(int row) {
  QString folder = dataSets->itemData(row).toString();
  if (row == dataSets->count() - 1) {
    folder = QFileDialog::getExistingDirectory(&view, tr("Choose an ONNX Test-Data Folder"));
    if (folder.isEmpty())
      return listData();
  }
  runs.chooseData(folder);
  Q_EMIT dataChosen();
}

void RunToolBar::editSettings() {
  RunSettingsDialog dialog(runs.settings(), workbench.compilation.opened().signature(), &view);
  if (dialog.exec() != QDialog::Accepted)
    return;
  dialog.settings().applyTo(workbench.compilation);
  Q_EMIT settingsChanged();
}

void RunToolBar::updateActions() {
  for (QAction *action : startActions)
    action->setEnabled(runs.canStart());
  cancelAction->setEnabled(runs.isWorking());
}

} // namespace stairwell
