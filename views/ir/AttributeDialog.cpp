#include "views/ir/AttributeDialog.h"

#include "compiler_core/records/RecipeEdits.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace stairwell {

AttributeDialog::AttributeDialog(QWidget *parent, Workbench &workbench)
    : QDialog(parent->window()), workbench(workbench), channel(workbench.workers, Lane::Query),
      stage(*workbench.selection.wholeStage()), ops(workbench.selection.ops()), name(new QComboBox),
      value(new QLineEdit), problem(makeProblemLabel()) {
  setWindowTitle(tr("Set Attribute"));
  setAttribute(Qt::WA_DeleteOnClose);
  name->setEditable(true);
  value->setObjectName("value");
  value->setFont(Theme::codeFont());
  value->setPlaceholderText(tr("Empty removes it"));
  value->setMinimumWidth(22 * fontMetrics().height());
  QLabel *count = makeDimLabel();
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto *form = new QFormLayout(this);
  form->addRow(count);
  form->addRow(tr("Attribute"), name);
  form->addRow(tr("Value"), value);
  form->addRow(problem);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &AttributeDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(name, &QComboBox::currentIndexChanged, this,
          [this] { value->setText(name->currentData().toString()); });
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    problem->setText(message);
    problem->show();
  });

  records::AttributesRequest request;
  request.set_stage(stage.key());
  request.mutable_ops()->Assign(ops.begin(), ops.end());
  channel.ask(request, [this, count](const records::Attributes &found) {
    count->setText(tr("Selected ops: %L1").arg(found.ops()));
    for (const records::Attributes::Attribute &attribute : found.attributes())
      name->addItem(QString::fromStdString(attribute.name()),
                    QString::fromStdString(attribute.value()));
  });
}

void AttributeDialog::accept() {
  records::SetAttributeRequest request;
  request.set_stage(stage.key());
  request.mutable_ops()->Assign(ops.begin(), ops.end());
  (*request.mutable_values())[name->currentText().toStdString()] = value->text().toStdString();
  channel.ask(request, [this](records::Step &edit) {
    Compilation &compilation = workbench.compilation;
    records::Recipe recipe = compilation.recipe();
    addEditAfter(recipe, compilation.opened().pipeline(), stage, std::move(edit));
    compilation.change(recipe, tr("Set Attribute"));
    workbench.selection.setStage(stage.index() + 1);
    QDialog::accept();
  });
}

} // namespace stairwell
