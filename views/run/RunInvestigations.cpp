// RunView's ways of looking inside a run: probes, the first bad node, blame and reduction.
#include "compiler_core/records/Blame.pb.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Banner.h"
#include "views/frame/Text.h"
#include "views/run/RunView.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QToolBar>

namespace stairwell {
namespace {

TensorEntry probeEntry(records::Tensor &tensor, const QString &remark) {
  return {.name = tensor.name(),
          .type = QString::fromStdString(describe(tensor)),
          .remark = remark,
          .values = std::make_shared<records::Tensor>(std::move(tensor))};
}

template <typename Request>
Request requestFor(const Compilation &compilation) {
  const RunSettings settings = RunSettings::of(compilation);
  Request request;
  *request.mutable_recipe() = compilation.recipe();
  *request.mutable_inputs() = settings.inputs;
  if constexpr (requires { request.tolerance(); })
    request.set_tolerance(settings.tolerance.relative);
  return request;
}

} // namespace

void RunView::addInvestigations(QToolBar *bar) {
  channel.on<records::StageError>([this](records::StageError &error) {
    std::map<std::string, Compilation::Remark> remarks = workbench.compilation.remarks();
    remarks[error.stage()] = {error.failure().empty()
                                  ? tr("error %L1").arg(error.largest_absolute_error(), 0, 'g', 2)
                                  : tr("fails"),
                              !error.agrees()};
    workbench.compilation.setRemarks(std::move(remarks));
  });

  workbench.commands.addSeparator(Menu::Run);
  auto add = [&](const QString &name, const QString &text, const QString &button,
                 QKeyCombination keys, std::function<void()> act) {
    startActions << addCommand(name, text, keys, std::move(act));
    if (button.isEmpty())
      return;
    startActions.back()->setIconText(button);
    bar->addAction(startActions.back());
  };
  add("probe", tr("Probe the Selected Tensor"), tr("Probe"), Qt::Key_F6, [this] { probe(); });
  add("firstNan", tr("Find the First NaN or Infinity"), tr("First NaN"), Qt::SHIFT | Qt::Key_F6,
      [this] { findBadNode({}); });
  add("compareNodes", tr("Compare Nodes with Reference Values…"), {}, Qt::CTRL | Qt::Key_F6,
      [this] {
        QString path = QFileDialog::getOpenFileName(this, tr("Choose the Reference Values"), {},
                                                    tr("Tensors by name (*.npz)"));
        if (!path.isEmpty())
          findBadNode(path);
      });
  add("blame", tr("Find the Pass to Blame"), tr("Blame"), Qt::Key_F7, [this] { blame(); });
  add("reduce", tr("Reduce to a Small Reproducer…"), {}, Qt::SHIFT | Qt::Key_F7, [this] {
    QString folder =
        QFileDialog::getExistingDirectory(this, tr("Choose a Folder for the Reproducer"));
    if (!folder.isEmpty())
      reduceInto(folder);
  });
}

void RunView::showProbes(std::vector<TensorEntry> probes) {
  list->setEntries(TensorEntry::Probe, std::move(probes));
  if (!list->entries().empty() && list->entries().back().role == TensorEntry::Probe)
    list->choose(list->topLevelItemCount() - 1);
}

void RunView::probe() {
  const Selection::Pick &pick = workbench.selection.pick();
  if (pick.isEmpty())
    return finding->showMessage(tr("Select a node, an op or a buffer to probe."));
  auto request = requestFor<records::ProbeRequest>(workbench.compilation);
  request.set_stage(pick.stage);
  request.mutable_ops()->Assign(pick.ops.begin(), pick.ops.end());
  if (!pick.node.empty())
    request.add_nodes(pick.node);
  channel.on<records::Probed>([this](records::Probed &probed) {
    status->clear();
    std::vector<TensorEntry> probes;
    for (records::Tensor &tensor : *probed.mutable_tensors())
      probes.push_back(probeEntry(tensor, {}));
    showProbes(std::move(probes));
    if (!probed.unfused_nodes().empty())
      finding->showMessage(
          tr("The probe prevented a fusion: %1 would otherwise have no tensor of its own.")
              .arg(toStringList(probed.unfused_nodes()).join(", ")));
  });
  send(request, tr("Compiling with the probe…"));
}

void RunView::findBadNode(const QString &referenceValues) {
  auto request = requestFor<records::FirstBadNodeRequest>(workbench.compilation);
  request.set_reference_file(referenceValues.toStdString());
  protectInputs("reference", {request.reference_file()});
  channel.on<records::FirstBadNode>([this, referenceValues](records::FirstBadNode &bad) {
    status->clear();
    if (bad.node().empty())
      return finding->showMessage(referenceValues.isEmpty()
                                      ? tr("No node yields NaN or infinity.")
                                      : tr("Every node agrees with its reference values."));
    QString node = QString::fromStdString(bad.node());
    showProbes({probeEntry(*bad.mutable_values(), tr("first bad node"))});
    finding->showMessage(
        tr("The first bad node is %1: %2").arg(node, QString::fromStdString(bad.symptom())));
    workbench.selection.pickNode(node, this);
  });
  send(request, tr("Checking every node…"));
}

void RunView::blame() {
  workbench.compilation.setRemarks({});
  channel.on<records::Blame>([this](records::Blame &found) {
    status->clear();
    if (found.pass().empty())
      return finding->showMessage(tr("No pass is to blame: the outputs agree with those of -O0."));
    QString text = tr("%1 (stage %2) is to blame: %3")
                       .arg(QString::fromStdString(found.pass()), QString::number(found.index()),
                            QString::fromStdString(found.symptom()));
    if (!found.nodes().empty()) {
      text +=
          "\n" + tr("The first node that differs: %1").arg(toStringList(found.nodes()).join(", "));
      workbench.selection.pickNode(QString::fromStdString(found.nodes(0)), this);
    }
    workbench.selection.setStage(found.index());
    finding->showMessage(text, tr("Reduce…"),
                         [this] { workbench.commands.find("run.reduce")->trigger(); });
  });
  send(requestFor<records::BlameRequest>(workbench.compilation), tr("Bisecting the pipeline…"));
}

void RunView::reduceInto(const QString &folder) {
  records::ReduceRequest request;
  *request.mutable_fault() = requestFor<records::BlameRequest>(workbench.compilation);
  request.set_folder(folder.toStdString());
  channel.on<records::Reduced>([this](records::Reduced &reduced) {
    status->clear();
    QString command = QString::fromStdString(reduced.command());
    finding->showMessage(tr("%n ONNX op(s) still show the fault:", nullptr, reduced.onnx_ops()) +
                             " " + QString::fromStdString(reduced.file()),
                         tr("Copy the Command"),
                         [command] { QApplication::clipboard()->setText(command); });
  });
  send(request, tr("Reducing…"));
}

} // namespace stairwell
