#include "views/run/RunView.h"

#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/run/ComparisonBar.h"
#include "views/run/InputEditor.h"
#include "views/run/TensorPane.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QtConcurrentRun>

namespace stairwell {
namespace {

template <typename Described>
TensorEntry entryFor(const Described &tensor) {
  return {.name = tensor.name(), .type = QString::fromStdString(describe(tensor))};
}

std::vector<TensorEntry> takeEntries(google::protobuf::RepeatedPtrField<records::Tensor> &tensors) {
  std::vector<TensorEntry> entries;
  for (records::Tensor &tensor : tensors) {
    entries.push_back(entryFor(tensor));
    entries.back().values = std::make_shared<records::Tensor>(std::move(tensor));
  }
  return entries;
}

QStringList labelsIn(QFile &file) {
  QStringList labels = QTextStream(&file).readAll().split('\n');
  for (QString &label : labels)
    label = label.trimmed();
  while (!labels.isEmpty() && labels.back().isEmpty())
    labels.pop_back();
  return labels;
}

} // namespace

RunView::RunView(Workbench &workbench)
    : View(workbench), runs(workbench.compilation, workbench.workers),
      investigations(runs, workbench.compilation, workbench.selection),
      controls(*this, workbench, runs, investigations), saver(workbench.workers, Lane::Background),
      fault(new Banner("run.fault", Banner::Tone::Fault)),
      finding(new Banner("run.finding", Banner::Tone::Offer)), list(new TensorList),
      editor(new InputEditor), comparison(new ComparisonBar), pane(new TensorPane),
      printed(new QPlainTextEdit), noValues(new Placeholder(pane)) {
  setWindowTitle(tr("Run"));
  auto *detail = new QWidget;
  stack(detail, {editor, comparison, pane})->setStretchFactor(pane, 1);
  auto *splitter = new QSplitter;
  splitter->addWidget(list);
  splitter->addWidget(detail);
  splitter->addWidget(printed);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({4200, 5800, 5000});
  printed->setObjectName("run.printed");
  printed->setAccessibleName(tr("What the program printed"));
  printed->setToolTip(printed->accessibleName());
  printed->setReadOnly(true);
  printed->setLineWrapMode(QPlainTextEdit::NoWrap);
  printed->setFont(Theme::codeFont());
  printed->hide();
  // A splitter would take the placeholder for one of its panes.
  auto *body = new QWidget;
  stack(body, {splitter});
  placeholder = cover(body);
  stack(this, {controls.widget(), fault, finding, body})->setStretchFactor(body, 1);

  Compilation &compilation = workbench.compilation;
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    protectInputs("labels", {});
    listedSignature.clear();
    fault->hide();
    finding->hide();
    printed->hide();
    controls.setStatus({});
    pane->setLabels({});
    for (auto role : {TensorEntry::Input, TensorEntry::Output, TensorEntry::Probe})
      list->setEntries(role, {});
  });
  connect(&compilation, &Compilation::openedChanged, this, &View::invalidate);
  connect(&compilation, &Compilation::inputsChanged, this, &View::invalidate);
  connect(&compilation, &Compilation::recipeChanged, finding, &QWidget::hide);
  followRuns();
  followInvestigations();
  connect(&saver, &Channel::failed, this,
          [this](const QString &message) { fault->showMessage(message); });
  connect(&comparer, &QFutureWatcherBase::finished, this, [this] {
    if (!std::exchange(comparing, false))
      return;
    list->setEntries(TensorEntry::Output, comparer.result());
    const std::vector<TensorEntry> &entries = list->entries();
    auto shown = std::ranges::find_if(
        entries, [](auto &entry) { return entry.comparison && !entry.comparison->agrees(); });
    if (shown == entries.end() && list->current() && list->current()->role != TensorEntry::Output)
      shown = std::ranges::find(entries, TensorEntry::Output, &TensorEntry::role);
    if (shown != entries.end())
      list->choose(static_cast<int>(shown - entries.begin()));
  });
  connect(&subtracter, &QFutureWatcherBase::finished, this, [this] {
    if (std::exchange(subtracting, false))
      pane->setTensor(subtracter.result());
    controls.setCanSave(pane->tensor() != nullptr);
  });
  connect(list, &TensorList::currentEntryChanged, this, &RunView::showEntry);
  connect(&controls, &RunToolBar::dataChosen, this, &RunView::showEntry);
  connect(&controls, &RunToolBar::labelsChosen, this, &RunView::loadLabels);
  connect(&controls, &RunToolBar::savePathChosen, this, &RunView::saveTensor);
  connect(editor, &InputEditor::chosen, this,
          [this](const InputChoice &choice) { runs.chooseInput(list->current()->name, choice); });
  connect(comparison, &ComparisonBar::sideChanged, this, &RunView::showTensor);
  connect(comparison, &ComparisonBar::elementChosen, pane, &TensorPane::showElement);
  showEntry();
}

void RunView::followRuns() {
  connect(&runs, &RunController::started, this, [this] {
    listSignature();
    fault->hide();
    finding->hide();
  });
  connect(&runs, &RunController::ran, this, &RunView::showResult);
  connect(&runs, &RunController::failed, this,
          [this](const QString &message) { fault->showMessage(message); });
  connect(&runs, &RunController::cancelled, this, [this] { comparing = false; });
  connect(&runs, &RunController::outdated, this, [this] {
    if (std::ranges::any_of(list->entries(), [](auto &entry) { return bool(entry.values); }))
      controls.setStatus(tr("The pipeline has changed since this run."));
  });
  connect(&controls, &RunToolBar::settingsChanged, this, [this] {
    std::vector<TensorEntry> outputs;
    std::ranges::copy_if(
        list->entries(), std::back_inserter(outputs),
        [](const TensorEntry &entry) { return entry.role == TensorEntry::Output; });
    if (std::ranges::any_of(outputs, [](const TensorEntry &entry) { return bool(entry.expected); }))
      compareOutputs(std::move(outputs));
  });
}

void RunView::followInvestigations() {
  connect(&investigations, &Investigations::found, this,
          [this](const QString &text) { finding->showMessage(text); });
  connect(&investigations, &Investigations::blamed, this, [this](const QString &text) {
    finding->showMessage(text, tr("Reduce…"),
                         [this] { workbench.commands.find("run.reduce")->trigger(); });
  });
  connect(&investigations, &Investigations::reduced, this,
          [this](const QString &text, const QString &command) {
            finding->showMessage(text, tr("Copy the Command"),
                                 [command] { QApplication::clipboard()->setText(command); });
          });
  connect(
      &investigations, &Investigations::probed, this,
      [this](google::protobuf::RepeatedPtrField<records::Tensor> &tensors, const QString &remark) {
        std::vector<TensorEntry> probes = takeEntries(tensors);
        for (TensorEntry &probe : probes)
          probe.remark = remark;
        list->setEntries(TensorEntry::Probe, std::move(probes));
        if (!tensors.empty())
          list->choose(list->topLevelItemCount() - 1);
      });
}

bool RunView::isBusy() const {
  return View::isBusy() || comparing || subtracting || pane->isBusy();
}

void RunView::refresh() {
  const records::Opened &opened = workbench.compilation.opened();
  const records::Stage *last = workbench.compilation.lastMlirStage();
  if (last && last->kind() == records::Stage::TEXT && list->entries().empty())
    placeholder->showMessage(
        tr("Another compiler's IR"),
        tr("A stage that is all in upstream dialects can be run: press Ctrl+F5."));
  else if (last && last->kind() == records::Stage::TEXT)
    placeholder->hide();
  else if (opened.signature().inputs().empty() && opened.signature().outputs().empty())
    placeholder->showMessage(tr("Nothing to run"));
  else
    placeholder->hide();
  controls.listData();
  listSignature();
  showSources();
}

void RunView::listSignature() {
  const records::Signature &signature = workbench.compilation.opened().signature();
  std::string wanted = workbench.compilation.recipe().file() + signature.SerializeAsString();
  if (std::exchange(listedSignature, wanted) == wanted)
    return;
  comparing = false;
  list->setEntries(TensorEntry::Probe, {});
  for (auto [role, specs] : {std::pair{TensorEntry::Input, &signature.inputs()},
                             {TensorEntry::Output, &signature.outputs()}}) {
    std::vector<TensorEntry> entries;
    for (const records::TensorSpec &spec : *specs)
      entries.push_back(entryFor(spec));
    list->setEntries(role, std::move(entries));
  }
  QDir folder =
      QFileInfo(QString::fromStdString(workbench.compilation.recipe().file())).absoluteDir();
  if (QFile labels(folder.filePath("labels.txt")); labels.open(QIODevice::ReadOnly))
    pane->setLabels(labelsIn(labels));
}

QString RunView::defaultSource() const {
  std::string folder = runs.inputs().data_folder();
  return folder.empty() ? tr("Random values") : QDir(QString::fromStdString(folder)).dirName();
}

void RunView::showSources() {
  records::Inputs chosen = runs.inputs();
  for (int row = 0; row < std::ssize(list->entries()); ++row)
    if (const TensorEntry &entry = list->entries()[row]; entry.role == TensorEntry::Input) {
      InputChoice choice = InputChoice::of(chosen, entry.name);
      list->setRemark(row, choice.kind == InputChoice::File    ? QFileInfo(choice.text).fileName()
                           : choice.kind == InputChoice::Typed ? tr("typed")
                                                               : defaultSource());
    }
}

void RunView::showResult(records::RunResult &result) {
  placeholder->hide();
  printed->setPlainText(QString::fromStdString(result.printed()).trimmed());
  printed->setVisible(!result.printed().empty());
  std::vector<TensorEntry> outputs = takeEntries(*result.mutable_outputs());
  for (int output = 0; output < std::min<int>(result.expected_size(), std::ssize(outputs));
       ++output)
    outputs[output].expected =
        std::make_shared<records::Tensor>(std::move(*result.mutable_expected(output)));
  list->setEntries(TensorEntry::Probe, {});
  list->setEntries(TensorEntry::Input, takeEntries(*result.mutable_inputs()));
  showSources();
  compareOutputs(std::move(outputs));
}

void RunView::compareOutputs(std::vector<TensorEntry> outputs) {
  comparing = true;
  comparer.setFuture(
      QtConcurrent::run([outputs = std::move(outputs), tolerance = runs.settings().tolerance] {
        std::vector<TensorEntry> compared = outputs;
        for (TensorEntry &output : compared)
          if (output.expected)
            output.comparison = compareTensors(*output.values, *output.expected, tolerance);
        return compared;
      }));
}

void RunView::showEntry() {
  const TensorEntry *entry = list->current();
  editor->setVisible(entry && entry->role == TensorEntry::Input);
  if (entry && entry->role == TensorEntry::Input)
    editor->setChoice(InputChoice::of(runs.inputs(), entry->name), defaultSource());
  comparison->setVisible(entry && entry->comparison);
  if (entry && entry->comparison)
    comparison->setEntry(*entry);
  showTensor();
}

void RunView::showTensor() {
  const TensorEntry *entry = list->current();
  SharedTensor values = entry ? entry->values : nullptr;
  ComparisonBar::Side side =
      entry && entry->comparison ? comparison->side() : ComparisonBar::Actual;
  subtracting = side == ComparisonBar::Difference;
  if (subtracting)
    subtracter.setFuture(QtConcurrent::run(
        [values, expected = entry->expected] { return differenceOf(*values, *expected); }));
  else
    pane->setTensor(side == ComparisonBar::Expected ? entry->expected : values);
  if (values)
    noValues->hide();
  else
    noValues->showMessage(tr("No values yet"), tr("Press F5 to run the model."));
  controls.setCanSave(pane->tensor() != nullptr);
}

void RunView::saveTensor(const QString &path) {
  if (!pane->tensor())
    return;
  records::SaveTensorRequest request;
  *request.mutable_tensor() = *pane->tensor();
  request.set_path(path.toStdString());
  saver.send(request);
}

void RunView::loadLabels(const QString &path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    return fault->showMessage(tr("%1: %2").arg(path, file.errorString()));
  QStringList labels = labelsIn(file);
  pane->setLabels(labels);
  protectInputs("labels", {path.toStdString()});
  auto couldFit = [&](const records::TensorSpec &output) {
    const auto &shape = output.shape();
    return shape.empty() || *shape.rbegin() < 0 || std::ranges::count(shape, labels.size());
  };
  if (std::ranges::any_of(workbench.compilation.opened().signature().outputs(), couldFit))
    return fault->hide();
  fault->showMessage(tr("%1 has %n label(s), but no output has an axis of that size.", nullptr,
                        static_cast<int>(labels.size()))
                         .arg(QFileInfo(path).fileName()));
}

} // namespace stairwell
