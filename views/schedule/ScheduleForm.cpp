#include "views/schedule/ScheduleForm.h"

#include "views/frame/Text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace stairwell {
namespace {

using Described = records::Schedules;

QString withField(const Described::Kernel &kernel, const std::string &name, const QString &typed) {
  QStringList fields;
  for (const Described::Field &field : kernel.fields())
    if (QString value =
            field.name() == name ? typed.trimmed() : QString::fromStdString(field.value());
        !value.isEmpty())
      fields << QString::fromStdString(field.name()) + " = " + value;
  return fields.join(", ");
}

} // namespace

ScheduleForm::ScheduleForm() : form(new QFormLayout(this)) { form->setVerticalSpacing(3); }

void ScheduleForm::addField(const Described::Kernel &kernel, const Described::Field &field) {
  const QString name = QString::fromStdString(field.name()),
                value = QString::fromStdString(field.value());
  auto *box = new QComboBox;
  box->setObjectName("field." + name);
  box->setEditable(true);
  box->setCompleter(nullptr);
  box->setInsertPolicy(QComboBox::NoInsert);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(14);
  box->lineEdit()->setPlaceholderText(tr("off"));
  box->addItem(value.isEmpty() ? tr("off") : value);
  for (const Described::Field::Choice &choice : field.choices()) {
    box->addItem(choice.value().empty() ? tr("off") : QString::fromStdString(choice.value()),
                 QString::fromStdString(choice.schedule()));
    box->setItemData(box->count() - 1, plainToolTip(QString::fromStdString(choice.schedule())),
                     Qt::ToolTipRole);
  }
  box->setEditText(value);
  connect(box, &QComboBox::activated, this, [this, box](int item) {
    if (item > 0)
      Q_EMIT scheduleWanted(box->itemData(item).toString());
  });
  // The box itself activates a value that it lists.
  connect(box->lineEdit(), &QLineEdit::returnPressed, this, [this, box, kernel, name] {
    if (box->findText(box->currentText()) < 0)
      Q_EMIT scheduleWanted(withField(kernel, name.toStdString(), box->currentText()));
  });
  form->addRow(name, box);
}

void ScheduleForm::setKernel(const Described::Kernel &kernel, const records::Steering &steering) {
  while (form->rowCount() > 0)
    form->removeRow(0);
  for (const Described::Field &field : kernel.fields())
    addField(kernel, field);
  for (const QString &node : toStringList(kernel.fused_nodes())) {
    const bool isAllowed = std::ranges::count(steering.unfused(), node.toStdString()) == 0;
    auto *box = new QCheckBox(fontMetrics()
                                  .elidedText(node, Qt::ElideLeft, 10 * fontMetrics().height())
                                  .replace('&', "&&"));
    box->setObjectName("fuse." + node);
    box->setToolTip(
        plainToolTip(tr("Whether what reads the result of %1 may join its kernel").arg(node)));
    box->setChecked(isAllowed);
    connect(box, &QCheckBox::clicked, this,
            [this, node](bool isChecked) { Q_EMIT fusionWanted(node, isChecked); });
    form->addRow(form->rowCount() == kernel.fields_size() ? tr("Fuse after") : QString(), box);
  }
}

} // namespace stairwell
