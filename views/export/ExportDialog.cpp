#include "views/export/ExportDialog.h"

#include "compiler_core/records/Export.pb.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/pipeline/Steps.h"
#include "views/recipe/TargetDialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>

namespace stairwell {
namespace {

using Request = records::ExportRequest;

constexpr const char *folderSetting = "export/folder";

struct Format {
  Request::Format value;
  QString name, suffix, explanation;

  bool isOfOneStage() const { return value == Request::MLIR || value == Request::BYTECODE; }
  bool isNative() const { return value == Request::OBJECT || value == Request::SHARED_LIBRARY; }
  bool isLinked() const { return isNative() || value == Request::WHEEL; }
  bool isReport() const { return value == Request::REPORT || value == Request::HTML; }
};

std::vector<Format> formats() {
  return {
      {Request::MLIR, ExportDialog::tr("MLIR text"), ".mlir",
       ExportDialog::tr("With its weights, so that it can be opened again and run.")},
      {Request::BYTECODE, ExportDialog::tr("MLIR bytecode"), ".mlirbc",
       ExportDialog::tr("With its weights; smaller and quicker to read than text.")},
      {Request::LLVM_IR, ExportDialog::tr("LLVM IR"), ".ll",
       ExportDialog::tr("The model as LLVM receives it.")},
      {Request::ASSEMBLY, ExportDialog::tr("Assembly"), ".s",
       ExportDialog::tr("The machine code for the target, as text.")},
      {Request::OBJECT, ExportDialog::tr("Object file"), ".o",
       ExportDialog::tr("With its weights and a C header, to link into your program.")},
      {Request::SHARED_LIBRARY, ExportDialog::tr("Shared library"), ".so",
       ExportDialog::tr("With its weights and a C header. It needs neither LLVM nor Stairwell.")},
      {Request::REPORT, ExportDialog::tr("Bug report"), "-report",
       ExportDialog::tr(
           "A folder with every stage and the pipeline, which Stairwell opens again.")},
      {Request::WHEEL, ExportDialog::tr("Python package"), "-wheel",
       ExportDialog::tr("A folder with a wheel for pip to install. It needs only NumPy.")},
      {Request::HTML, ExportDialog::tr("Web page"), ".html",
       ExportDialog::tr("One file with the stages, their changes, the graph and the pool.")}};
}

} // namespace

ExportDialog::ExportDialog(QWidget *parent, Workbench &workbench)
    : QDialog(parent), workbench(workbench), channel(workbench.workers, Lane::Background),
      fields(new QWidget), format(new QComboBox), stage(new QComboBox), path(new QLineEdit),
      prefix(new QLineEdit), moreCpus(new QLineEdit), moduleName(new QLineEdit),
      weightsFile(new QCheckBox(tr("Keep the &weights in a file of their own"))),
      target(new QPushButton), explanation(makeDimLabel()), status(makeDimLabel()),
      problem(makeProblemLabel()), progress(new QProgressBar) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Export"));
  setMinimumWidth(42 * fontMetrics().height());
  format->setObjectName("format");
  path->setObjectName("path");
  stage->setObjectName("stage");
  for (const Format &offered : formats())
    format->addItem(offered.name);
  QFileInfo source(QString::fromStdString(workbench.compilation.recipe().file()));
  path->setText(QDir(QSettings().value(folderSetting, QDir::currentPath()).toString())
                    .filePath(source.completeBaseName()));
  prefix->setPlaceholderText(tr("none; needed to link two models into one program"));
  moreCpus->setObjectName("moreCpus");
  moreCpus->setPlaceholderText(tr("none, or such as x86-64-v3, x86-64-v4"));
  moduleName->setPlaceholderText(tr("that of the model's file"));
  weightsFile->setObjectName("weightsFile");
  status->setWordWrap(true);

  progress->setRange(0, 0);
  progress->setTextVisible(false);

  auto *browseButton = new QPushButton(tr("&Browse…"));
  auto *pathRow = new QHBoxLayout;
  pathRow->addWidget(path);
  pathRow->addWidget(browseButton);
  auto *form = new QFormLayout(fields);
  form->setContentsMargins({});
  form->addRow(tr("&Format"), format);
  form->addRow(QString(), explanation);
  form->addRow(tr("&Stage"), stage);
  form->addRow(tr("&Target"), target);
  form->addRow(tr("&Also for the CPUs"), moreCpus);
  form->addRow(tr("Symbol &prefix"), prefix);
  form->addRow(tr("Module &name"), moduleName);
  form->addRow(QString(), weightsFile);
  form->addRow(tr("Write to"), pathRow);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  confirm = buttons->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
  auto *layout = new QVBoxLayout(this);
  for (QWidget *widget :
       std::initializer_list<QWidget *>{fields, progress, status, problem, buttons})
    layout->addWidget(widget);
  confirm->setDefault(true);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(format, &QComboBox::currentIndexChanged, this, &ExportDialog::followFormat);
  connect(stage, &QComboBox::activated, this, [this](int index) {
    chosenStage = index;
    listStages();
  });
  connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
  connect(target, &QPushButton::clicked, this,
          [this] { (new TargetDialog(this, this->workbench.compilation))->open(); });
  connect(&workbench.compilation, &Compilation::stagesChanged, this, &ExportDialog::listStages);
  connect(&workbench.compilation, &Compilation::stateChanged, this, &ExportDialog::listStages);
  connect(&channel, &Channel::activity, status, &QLabel::setText);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    setWorking(false);
    problem->setText(message);
    problem->show();
  });
  channel.on<records::Exported>([this](const records::Exported &result) {
    Q_EMIT exported(toStringList(result.files()));
    QDialog::accept();
  });

  const records::Stage *current = workbench.selection.stage();
  if (current && current->kind() == records::Stage::LLVM_IR)
    format->setCurrentIndex(Request::LLVM_IR);
  else if (current && current->kind() == records::Stage::ASSEMBLY)
    format->setCurrentIndex(Request::ASSEMBLY);
  followFormat();
  setWorking(false);
}

void ExportDialog::listStages() {
  const Compilation &compilation = workbench.compilation;
  bool isOfOneStage = formats()[format->currentIndex()].isOfOneStage();
  bool isReport = formats()[format->currentIndex()].isReport();
  stage->clear();
  for (const records::Stage &offered : compilation.stages())
    if (offered.kind() == records::Stage::MLIR || offered.kind() == records::Stage::TEXT ||
        isReport)
      stage->addItem(stageTitle(offered), QString::fromStdString(offered.key()));
  int wanted = chosenStage.value_or(isOfOneStage ? workbench.selection.stageIndex() : INT_MAX);
  // The last stage of a pipeline that stopped is exported only by choice.
  bool fellShort = !chosenStage && !isOfOneStage && !isReport &&
                   compilation.state() != Compilation::State::Finished &&
                   compilation.lastMlirStage() &&
                   compilation.lastMlirStage() == &compilation.stages().back();
  stage->setCurrentIndex(fellShort ? -1 : std::min(wanted, stage->count() - 1));
  QString described = describeTarget(compilation.recipe());
  target->setText(described.isEmpty() ? tr("This machine") : described.replace('&', "&&"));

  // From a stage part of the way down, the code would not be what the pipeline gives.
  bool mustWait = !isOfOneStage && compilation.state() == Compilation::State::Running;
  confirm->setEnabled(!mustWait && !channel.isBusy() && stage->currentIndex() >= 0);
  if (!channel.isBusy())
    status->setText(mustWait    ? tr("Waiting for the pipeline to finish…")
                    : fellShort ? tr("The pipeline did not finish. Choose a stage to go on from.")
                                : QString());
}

void ExportDialog::followFormat() {
  Format chosen = formats()[format->currentIndex()];
  chosenStage.reset();
  explanation->setText(chosen.explanation);
  auto *form = static_cast<QFormLayout *>(fields->layout());
  form->setRowVisible(moreCpus, chosen.isLinked());
  form->setRowVisible(prefix, chosen.isNative());
  form->setRowVisible(moduleName, chosen.value == Request::WHEEL);
  form->setRowVisible(weightsFile, chosen.isNative());
  QString stem = path->text();
  for (const Format &other : formats())
    if (stem.endsWith(other.suffix))
      stem.chop(other.suffix.size());
  path->setText(stem + chosen.suffix);
  listStages();
}

void ExportDialog::browse() {
  QString chosen = QFileDialog::getSaveFileName(this, tr("Export To"), path->text(), {}, nullptr,
                                                QFileDialog::DontConfirmOverwrite);
  if (!chosen.isEmpty())
    path->setText(chosen);
}

void ExportDialog::setWorking(bool isWorking) {
  fields->setEnabled(!isWorking);
  progress->setVisible(isWorking);
  problem->hide();
  listStages();
}

void ExportDialog::accept() {
  Format chosen = formats()[format->currentIndex()];
  QFileInfo file(path->text());
  if (file.exists()) {
    QMessageBox question(QMessageBox::Warning, tr("Export"), tr("Replace %1?").arg(file.fileName()),
                         QMessageBox::Yes | QMessageBox::No, this);
    question.setTextFormat(Qt::PlainText);
    if (question.exec() != QMessageBox::Yes)
      return;
  }
  QSettings().setValue(folderSetting, file.absolutePath());

  Request request;
  request.set_stage(stage->currentData().toString().toStdString());
  request.set_format(chosen.value);
  request.set_path(file.absoluteFilePath().toStdString());
  if (chosen.isNative())
    request.set_symbol_prefix(prefix->text().trimmed().toStdString());
  request.set_weights_file(chosen.isNative() && weightsFile->isChecked());
  request.set_name(moduleName->text().trimmed().toStdString());
  *request.mutable_recipe() = workbench.compilation.recipe();
  if (chosen.isLinked())
    for (const QString &cpu :
         moreCpus->text().split(QRegularExpression("[, ]"), Qt::SkipEmptyParts))
      request.add_more_cpus(cpu.toStdString());
  if (chosen.isReport())
    *request.mutable_pipeline() = workbench.compilation.opened().pipeline();
  channel.send(request);
  setWorking(true);
}

void ExportDialog::reject() {
  channel.cancel();
  QDialog::reject();
}

} // namespace stairwell
