#include "views/run/RunView.h"

#include "compiler_core/records/InputFiles.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/run/ComparisonBar.h"
#include "views/run/InputEditor.h"
#include "views/run/TensorPane.h"

#include <QComboBox>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTimer>
#include <QtConcurrentRun>

#include <google/protobuf/util/message_differencer.h>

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
    : View(workbench), channel(workbench.workers, Lane::Run),
      saver(workbench.workers, Lane::Background), dataSets(new QComboBox), status(makeDimLabel()),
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
  placeholder = new Placeholder(body);
  stack(this, {makeControls(), fault, finding, body})->setStretchFactor(body, 1);

  Compilation &compilation = workbench.compilation;
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    cancel();
    expectedFiles.clear();
    protectInputs("reference", {});
    protectInputs("labels", {});
    listedSignature.clear();
    fault->hide();
    finding->hide();
    printed->hide();
    status->clear();
    pane->setLabels({});
    for (auto role : {TensorEntry::Input, TensorEntry::Output, TensorEntry::Probe})
      list->setEntries(role, {});
  });
  connect(&compilation, &Compilation::openedChanged, this, &View::invalidate);
  connect(&compilation, &Compilation::inputsChanged, this, &View::invalidate);
  for (auto changed : {&Compilation::openedChanged, &Compilation::inputsChanged})
    connect(&compilation, changed, this, &RunView::protectFiles);
  connect(&compilation, &Compilation::recipeChanged, this, [this] {
    finding->hide();
    if (channel.isBusy())
      cancel();
    else if (std::ranges::any_of(list->entries(), [](auto &entry) { return bool(entry.values); }))
      status->setText(tr("The pipeline has changed since this run."));
  });
  connect(&compilation, &Compilation::stateChanged, this, [this] {
    if (waitsForPipeline)
      runModel();
    updateActions();
  });

  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    status->clear();
    fault->showMessage(message);
  });
  connect(&channel, &Channel::activity, status, &QLabel::setText);
  connect(&channel, &Channel::finished, this, &RunView::updateActions);
  channel.on<records::RunResult>([this](records::RunResult &result) { showResult(result); });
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
  });
  connect(list, &TensorList::currentEntryChanged, this, &RunView::showEntry);
  connect(dataSets, &QComboBox::activated, this, &RunView::chooseData);
  connect(editor, &InputEditor::chosen, this, &RunView::chooseInput);
  connect(comparison, &ComparisonBar::sideChanged, this, &RunView::showTensor);
  connect(comparison, &ComparisonBar::elementChosen, pane, &TensorPane::showElement);
  showEntry();
}

bool RunView::isBusy() const {
  return View::isBusy() || comparing || subtracting || pane->isBusy();
}

void RunView::refresh() {
  const records::Opened &opened = workbench.compilation.opened();
  if (opened.format() == records::Opened::DUMPS)
    placeholder->showMessage(tr("Nothing to run"),
                             tr("Another compiler's dumps and buffers can only be read."));
  else if (opened.signature().inputs().empty() && opened.signature().outputs().empty())
    placeholder->showMessage(tr("Nothing to run"));
  else
    placeholder->hide();
  listData();
  listSignature();
  showSources();
  updateActions();
}

void RunView::protectFiles() {
  std::vector<std::string> files = filesOf(inputs());
  for (const QString &file : expectedFiles)
    files.push_back(file.toStdString());
  protectInputs("run", std::move(files));
}

void RunView::listData() {
  QString chosen = QString::fromStdString(inputs().data_folder());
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

void RunView::chooseData(int row) {
  records::Inputs chosen = inputs();
  QString folder = dataSets->itemData(row).toString();
  if (row == dataSets->count() - 1) {
    folder = QFileDialog::getExistingDirectory(this, tr("Choose an ONNX Test-Data Folder"));
    if (folder.isEmpty())
      return listData();
  }
  chosen.set_data_folder(folder.toStdString());
  chosen.clear_files();
  chosen.clear_values();
  // Empty inputs would mean that nothing was chosen.
  chosen.mutable_image();
  expectedFiles.clear();
  workbench.compilation.setInputs(chosen);
  showEntry();
}

void RunView::chooseInput(const InputChoice &choice) {
  records::Inputs chosen = inputs();
  choice.applyTo(chosen, list->current()->name);
  chosen.mutable_image();
  workbench.compilation.setInputs(chosen);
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
  std::string folder = inputs().data_folder();
  return folder.empty() ? tr("Random values") : QDir(QString::fromStdString(folder)).dirName();
}

void RunView::showSources() {
  records::Inputs chosen = inputs();
  for (int row = 0; row < std::ssize(list->entries()); ++row)
    if (const TensorEntry &entry = list->entries()[row]; entry.role == TensorEntry::Input) {
      InputChoice choice = InputChoice::of(chosen, entry.name);
      list->setRemark(row, choice.kind == InputChoice::File    ? QFileInfo(choice.text).fileName()
                           : choice.kind == InputChoice::Typed ? tr("typed")
                                                               : defaultSource());
    }
}

bool RunView::isCompiledForInputs() const {
  return google::protobuf::util::MessageDifferencer::Equals(
      inputs(), workbench.compilation.recipe().inputs());
}

void RunView::compileForInputs() {
  records::Recipe recipe = workbench.compilation.recipe();
  *recipe.mutable_inputs() = inputs();
  waitsForPipeline = false;
  workbench.compilation.change(recipe, tr("Compile for the Inputs"));
}

void RunView::runModel() {
  Compilation &compilation = workbench.compilation;
  if (!compilation.opened().deciding_inputs().empty() && !isCompiledForInputs())
    compileForInputs();
  const records::Stage *last = compilation.lastMlirStage();
  waitsForPipeline = compilation.state() == Compilation::State::Running;
  status->setText(waitsForPipeline ? tr("Waiting for the pipeline…") : QString());
  if (waitsForPipeline)
    updateActions();
  else if (last && (compilation.state() == Compilation::State::Finished ||
                    last != &compilation.stages().back()))
    runStage(last->key());
  else
    fault->showMessage(tr("The pipeline did not finish, so there is nothing to run."));
}

void RunView::runStage(const std::string &stage) {
  records::RunRequest request;
  request.set_stage(stage);
  *request.mutable_inputs() = inputs();
  request.set_runs(settings().runs);
  if (const records::Opened &opened = workbench.compilation.opened();
      opened.has_adaptable() && !isCompiledForInputs())
    *request.mutable_adaptable() = opened.adaptable();
  for (const QString &file : expectedFiles)
    request.add_expected_files(file.toStdString());
  send(request, tr("Running…"));
}

void RunView::compareWith(const QStringList &expectedOutputs) {
  expectedFiles = expectedOutputs;
  protectFiles();
  runModel();
}

void RunView::send(const google::protobuf::Message &request, const QString &doing) {
  listSignature();
  fault->hide();
  finding->hide();
  status->setText(doing);
  channel.send(request);
  updateActions();
}

void RunView::stop() { channel.isBusy() ? channel.interrupt() : cancel(); }

void RunView::cancel() {
  if (channel.isBusy() || waitsForPipeline)
    status->setText(tr("Cancelled."));
  channel.cancel();
  waitsForPipeline = comparing = false;
  updateActions();
}

void RunView::showResult(records::RunResult &result) {
  // Later, since a change of the recipe would cancel the request that is just ending.
  if (result.needs_compiling())
    return QTimer::singleShot(0, this, [this] {
      compileForInputs();
      runModel();
    });
  printed->setPlainText(QString::fromStdString(result.printed()).trimmed());
  printed->setVisible(!result.printed().empty());
  QString time = locale().toString(result.median_ms(), 'g', result.median_ms() < 1000 ? 3 : 6);
  QStringList parts{result.run_ms_size() > 1
                        ? tr("%1 ms, median of %L2").arg(time).arg(result.run_ms_size())
                        : tr("%1 ms").arg(time)};
  if (!result.finishing_passes().empty())
    parts << tr("finished as at -O0");
  status->setText(parts.join("  ·  "));

  std::vector<TensorEntry> outputs = takeEntries(*result.mutable_outputs());
  // The folder's outputs say nothing about inputs that are not the folder's.
  records::Inputs used = inputs();
  if (!expectedFiles.isEmpty() || (used.files().empty() && used.values().empty()))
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
      QtConcurrent::run([outputs = std::move(outputs), tolerance = settings().tolerance] {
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
    editor->setChoice(InputChoice::of(inputs(), entry->name), defaultSource());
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
  updateActions();
}

void RunView::saveTensor(const QString &path) {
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
