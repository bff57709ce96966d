// RunView's tool bar and actions.
#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/Theme.h"
#include "views/run/RunSettingsDialog.h"
#include "views/run/RunView.h"
#include "views/run/TensorPane.h"

#include <QComboBox>
#include <QFileDialog>
#include <QToolButton>

namespace stairwell {

QAction *RunView::addCommand(const QString &name, const QString &text, QKeyCombination keys,
                             std::function<void()> act) {
  return workbench.commands.add(Menu::Run, "run." + name, text, keys, this, [this, name, act] {
    Q_EMIT wantsAttention();
    if (startActions.contains(workbench.commands.find("run." + name)))
      workbench.withTypingApplied(act);
    else
      act();
  });
}

QToolBar *RunView::makeControls() {
  QToolBar *bar = makeToolBar();
  auto show = [&](QAction *action, const QString &icon) {
    action->setIcon(Theme::icon(icon));
    bar->addAction(action);
    return action;
  };
  startActions << show(addCommand("run", tr("Run"), Qt::Key_F5, [this] { runModel(); }), "run");
  static_cast<QToolButton *>(bar->widgetForAction(startActions.back()))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  startActions << addCommand("runStage", tr("Run This Stage"), Qt::CTRL | Qt::Key_F5, [this] {
    const records::Stage *stage = workbench.selection.stage();
    // A stage that is about to be replaced is the last recipe's.
    if (stage &&
        std::cmp_greater_equal(stage->index(), workbench.compilation.confirmedStageCount()))
      return status->setText(tr("This stage is still being compiled."));
    stage && stage->kind() == records::Stage::MLIR ? runStage(stage->key()) : runModel();
  });
  cancelAction =
      show(addCommand("cancel", tr("Stop the Run"), Qt::SHIFT | Qt::Key_F5, [this] { stop(); }),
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
            this, tr("Choose the Expected Outputs"), {}, tr("Tensors (*.npy *.npz *.pb *.csv)"));
        if (!files.isEmpty())
          compareWith(files);
      });
  addCommand("labels", tr("Load Labels…"), Qt::ALT | Qt::Key_F6, [this] {
    QString path =
        QFileDialog::getOpenFileName(this, tr("Choose a File with One Label on Each Line"));
    if (!path.isEmpty())
      loadLabels(path);
  });
  saveAction =
      show(addCommand("save", tr("Save the Tensor…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F6,
                      [this] {
                        QString path = chooseSavePath(
                            this, tr("Save the Tensor"),
                            {tr("NumPy (*.npy)"), tr("ONNX tensor (*.pb)"), tr("CSV (*.csv)")});
                        if (!path.isEmpty() && pane->tensor())
                          saveTensor(path);
                      }),
           "export");

  bar->addSeparator();
  addInvestigations(bar);
  status->setObjectName("run.status");
  status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status->setContentsMargins(8, 0, 6, 0);
  status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  status->setMinimumWidth(1);
  bar->addWidget(status);
  return bar;
}

void RunView::editSettings() {
  RunSettingsDialog dialog(settings(), workbench.compilation.opened().signature(), this);
  if (dialog.exec() != QDialog::Accepted)
    return;
  dialog.settings().applyTo(workbench.compilation);
  std::vector<TensorEntry> outputs;
  std::ranges::copy_if(list->entries(), std::back_inserter(outputs),
                       [](const TensorEntry &entry) { return entry.role == TensorEntry::Output; });
  if (std::ranges::any_of(outputs, [](const TensorEntry &entry) { return bool(entry.expected); }))
    compareOutputs(std::move(outputs));
}

void RunView::updateActions() {
  const Compilation &compilation = workbench.compilation;
  bool isWorking = channel.isBusy() || waitsForPipeline;
  for (QAction *action : startActions)
    action->setEnabled(!isWorking && compilation.state() != Compilation::State::Closed &&
                       compilation.opened().format() != records::Opened::DUMPS);
  cancelAction->setEnabled(isWorking);
  saveAction->setEnabled(pane->tensor() != nullptr);
}

} // namespace stairwell
