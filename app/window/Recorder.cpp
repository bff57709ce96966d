#include "app/window/Recorder.h"

#include "app/window/Document.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/frame/Workbench.h"
#include <QDateTime>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace stairwell {

Recorder::Recorder(Workbench &workbench, QWidget *window, QString cliProgram, Document &document,
                   Banner &fault)
    : window(window), cliProgram(std::move(cliProgram)), document(document), fault(fault) {
  workbench.commands.add(Menu::File, "file.record", tr("Record a Com&piler…"), tr("Ctrl+Alt+R"),
                         this, [this] { ask(); });
  poll.setInterval(100);
  connect(&poll, &QTimer::timeout, this, &Recorder::openIfBegun);
  process.setStandardOutputFile(QProcess::nullDevice());
  process.setStandardInputFile(QProcess::nullDevice());
  connect(&process, &QProcess::finished, this, [this](int status) {
    if (poll.isActive())
      openIfBegun();
    poll.stop();
    if (const QString errors = QString::fromLocal8Bit(process.readAllStandardError()).trimmed();
        status != 0 && !errors.isEmpty())
      this->fault.showMessage(errors);
  });
  connect(&process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart)
      this->fault.showMessage(this->cliProgram + ": " + process.errorString());
  });
  // Cancel, or another file, ends the recording too. What it has so far stays.
  const Compilation &compilation = workbench.compilation;
  connect(&compilation, &Compilation::stateChanged, this, [this, &compilation] {
    if (!poll.isActive() && (compilation.state() == Compilation::State::Cancelled ||
                             compilation.recipe().file() != output.toStdString()))
      process.terminate();
  });
}

Recorder::~Recorder() {
  process.disconnect(this);
  stop();
}

void Recorder::stop() {
  poll.stop();
  process.terminate();
  process.waitForFinished();
}

void Recorder::ask() {
  constexpr const char *commandSetting = "record/command", *folderSetting = "record/folder";
  auto *dialog = new QDialog(window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(tr("Record a Compiler"));
  auto *command = new QLineEdit(QSettings().value(commandSetting).toString());
  command->setFont(Theme::codeFont());
  command->setPlaceholderText("iree-compile model.mlir -o model.vmfb");
  auto *working = new QLineEdit(QSettings().value(folderSetting, QDir::currentPath()).toString());
  auto *folder = new QLineEdit(QDateTime::currentDateTime().toString("'dumps-'yyyyMMdd-HHmmss"));
  QLabel *note =
      makeDimLabel(tr("A compiler built on MLIR or LLVM, or a script that uses Triton or "
                      "JAX. Its passes open as they arrive. No shell sees the command."));
  note->setWordWrap(true);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton *confirm = buttons->addButton(tr("Record"), QDialogButtonBox::AcceptRole);
  auto *form = new QFormLayout(dialog);
  form->addRow(note);
  form->addRow(tr("Command"), command);
  form->addRow(tr("Run it in"), working);
  form->addRow(tr("Keep the dumps in"), folder);
  form->addRow(buttons);
  dialog->resize(44 * dialog->fontMetrics().height(), 0);
  auto enable = [=] { confirm->setEnabled(!command->text().trimmed().isEmpty()); };
  enable();
  connect(command, &QLineEdit::textChanged, dialog, enable);
  connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  connect(dialog, &QDialog::accepted, this, [=, this] {
    QSettings().setValue(commandSetting, command->text());
    QSettings().setValue(folderSetting, working->text());
    start(QProcess::splitCommand(command->text()), working->text(), folder->text());
  });
  dialog->open();
}

void Recorder::start(const QStringList &command, const QString &workingFolder,
                     const QString &folder) {
  stop();
  output = QDir::cleanPath(QDir(workingFolder).absoluteFilePath(folder));
  // The dumps of an earlier recording are refused, and must not be opened as this one's.
  if (!QFile::exists(output + "/dumps.log"))
    poll.start();
  process.setWorkingDirectory(workingFolder);
  process.start(cliProgram, QStringList{"record", "-o", output, "--"} + command);
}

void Recorder::openIfBegun() {
  if (!QFile::exists(output + "/dumps.log"))
    return;
  poll.stop();
  document.open(output);
}

} // namespace stairwell
