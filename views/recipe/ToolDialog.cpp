#include "views/recipe/ToolDialog.h"

#include "compiler_core/records/PassCatalog.pb.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/support/Consent.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QSpinBox>

namespace stairwell {

namespace {

/// As QProcess::splitCommand reads it back.
QString quoted(QString word) {
  return word.contains(' ') || word.contains('"') ? '"' + word.replace('"', R"(""")") + '"' : word;
}

QString passesOf(const Compilation &compilation) {
  QStringList passes;
  for (const records::Step &step : compilation.opened().pipeline().steps())
    if (step.by_tool() && !step.disabled())
      passes << QString::fromStdString(step.pass());
  return passes.join(",\n");
}

} // namespace

ToolDialog::ToolDialog(QWidget *parent, Compilation &compilation, Workers &workers,
                       const QString &suggestion)
    : QDialog(parent), compilation(compilation), channel(workers, Lane::Background),
      program(new QLineEdit), arguments(new QLineEdit),
      passes(new QPlainTextEdit(passesOf(compilation))), seconds(new QSpinBox),
      problem(makeProblemLabel()), tool(compilation.recipe().tool()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Tool"));
  program->setObjectName("program");
  program->setText(suggestion.isEmpty() ? QString::fromStdString(tool.program()) : suggestion);
  program->setPlaceholderText(tr("iree-opt, or a path. Empty for no tool"));
  auto *browse = new QPushButton(tr("Browse…"));
  browse->setAutoDefault(false);
  connect(browse, &QPushButton::clicked, this, [this] {
    if (QString path = QFileDialog::getOpenFileName(this, tr("Choose a Tool")); !path.isEmpty())
      program->setText(path);
  });
  QStringList words;
  for (const std::string &argument : tool.arguments())
    words << quoted(QString::fromStdString(argument));
  arguments->setText(words.join(' '));
  arguments->setPlaceholderText("--allow-unregistered-dialect");
  passes->setFont(Theme::codeFont());
  passes->setTabChangesFocus(true);
  passes->setLineWrapMode(QPlainTextEdit::NoWrap);
  passes->setPlaceholderText(compilation.opened().run_line_tool().empty()
                                 ? tr("In MLIR's pipeline syntax, or add them later")
                                 : tr("Empty for those of the RUN line"));
  seconds->setRange(0, 86400);
  seconds->setSuffix(" s");
  seconds->setSpecialValueText(tr("A minute, and more for large IR"));
  seconds->setValue(tool.seconds());

  auto *choice = new QHBoxLayout;
  choice->addWidget(program);
  choice->addWidget(browse);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QLabel *note = makeDimLabel(tr("A program like mlir-opt runs these passes first. Stairwell's own "
                                 "go on from their result if it can read that."));
  note->setWordWrap(true);
  auto *form = new QFormLayout(this);
  form->addRow(note);
  form->addRow(tr("Program"), choice);
  form->addRow(tr("Passes"), passes);
  form->addRow(tr("Other flags"), arguments);
  form->addRow(tr("Time for a pass"), seconds);
  form->addRow(problem);
  form->addRow(buttons);
  resize(40 * fontMetrics().height(), 24 * fontMetrics().height());

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&channel, &Channel::failed, this, &ToolDialog::complain);
}

void ToolDialog::complain(const QString &message) {
  problem->setText(message);
  problem->show();
}

void ToolDialog::accept() {
  const QString name = program->text().trimmed();
  if (name.isEmpty()) {
    records::Recipe recipe = compilation.recipe();
    dropTool(recipe);
    compilation.change(recipe, tr("Choose Tool"));
    return QDialog::accept();
  }
  tool.set_program(findProgram(name.toStdString()));
  if (tool.program().empty())
    return complain(tr("There is no program %1.").arg(name));
  if (std::optional<WriteFailure> failure = agreeForGood(tool.program()))
    return complain(QString::fromStdString(failure->path + ": " + failure->cause));
  tool.set_seconds(seconds->value());
  tool.clear_arguments();
  records::ParsePipelineRequest request;
  for (const QString &word : QProcess::splitCommand(arguments->text()))
    tool.add_arguments(word.toStdString());
  *request.mutable_tool() = tool;
  // The compile asks about a plugin, and checks its passes.
  if (arguments->text().contains("-load-"))
    request.clear_tool();
  request.set_is_for_tool(true);
  request.set_text(passes->toPlainText().toStdString());
  channel.ask(request, [this](const records::Pipeline &typed) { use(typed); });
}

void ToolDialog::use(const records::Pipeline &typed) {
  records::Recipe recipe = compilation.recipe();
  if (!recipe.has_tool() && typed.steps().empty())
    tool.set_follows_run_line(true);
  *recipe.mutable_tool() = tool;
  if (passes->toPlainText() != passesOf(compilation))
    useToolPasses(recipe, typed);
  compilation.change(recipe, tr("Choose Tool"));
  QDialog::accept();
}

} // namespace stairwell
