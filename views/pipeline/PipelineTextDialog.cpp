#include "views/pipeline/PipelineTextDialog.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollArea>

namespace stairwell {
namespace {

/// Matches `name=value` between braces, with the blank before it. Its group is the value.
QRegularExpression optionPattern(const QString &name) {
  return QRegularExpression(R"((?:(?<=\{)|\s))" + QRegularExpression::escape(name) +
                            R"((?:=((?:"[^"]*"|\{[^}]*\}|[^\s}])*))?(?=[\s}]))");
}

QString withOption(QString text, const QString &name, const QString &value) {
  text.remove(optionPattern(name));
  if (!text.contains('{'))
    text.insert(text.indexOf(QRegularExpression(R"(\)|$)")), "{}");
  if (!value.isEmpty())
    text.insert(text.lastIndexOf('}'), ' ' + name + '=' + value);
  return text.replace(QRegularExpression(R"(\{\s+)"), "{")
      .remove(QRegularExpression(R"((?<!=)\{\})"));
}

} // namespace

PipelineTextDialog::PipelineTextDialog(QWidget *parent, Workers &workers, const QString &text,
                                       const records::PassDescription *pass,
                                       std::function<void(const records::Pipeline &)> use)
    : QDialog(parent), channel(workers, Lane::Query), editor(new QPlainTextEdit(text)),
      problem(makeProblemLabel()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(pass ? tr("Options of %1").arg(QString::fromStdString(pass->name()))
                      : tr("Pipeline"));
  int line = fontMetrics().height();
  editor->setFont(Theme::codeFont());
  editor->setTabChangesFocus(true);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

  auto *layout = new QVBoxLayout(this);
  if (pass) {
    layout->addWidget(makeOptionFields(*pass), 1);
    editor->setFixedHeight(4 * line);
  }
  layout->addWidget(makeDimLabel(tr("In MLIR's pipeline syntax:")));
  layout->addWidget(editor);
  layout->addWidget(problem);
  layout->addWidget(buttons);
  resize(42 * line, (pass ? std::min(36, 14 + 4 * pass->options_size()) : 32) * line);

  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    problem->setText(message);
    problem->show();
  });
  channel.on<records::Pipeline>([this, use = std::move(use)](const records::Pipeline &pipeline) {
    use(pipeline);
    QDialog::accept();
  });
}

QWidget *PipelineTextDialog::makeOptionFields(const records::PassDescription &pass) {
  auto *fields = new QWidget;
  auto *form = new QFormLayout(fields);
  auto wrapped = [](QLabel *label) {
    label->setWordWrap(true);
    return label;
  };
  form->addRow(wrapped(makeLabel(QString::fromStdString(pass.summary()))));
  if (pass.options().empty())
    form->addRow(makeDimLabel(tr("This pass has no options.")));
  for (const records::PassOption &option : pass.options()) {
    QString name = QString::fromStdString(option.name());
    auto *field = new QLineEdit(optionPattern(name).match(editor->toPlainText()).captured(1));
    field->setObjectName(name);
    field->setPlaceholderText(QString::fromStdString(option.default_value()));
    connect(field, &QLineEdit::textChanged, this, [this, name](const QString &value) {
      editor->setPlainText(withOption(editor->toPlainText(), name, value.trimmed()));
    });
    form->addRow(makeLabel(name), field);
    form->addRow(QString(), wrapped(makeDimLabel(QString::fromStdString(option.description()))));
  }
  auto *area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setWidget(fields);
  return area;
}

void PipelineTextDialog::accept() {
  records::ParsePipelineRequest request;
  request.set_text(editor->toPlainText().toStdString());
  request.set_is_for_tool(isForTool);
  channel.send(request);
}

} // namespace stairwell
