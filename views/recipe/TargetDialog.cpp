#include "views/recipe/TargetDialog.h"

#include "compiler_core/support/ByteSizes.h"
#include "views/frame/Controls.h"
#include "views/recipe/ConstantsBox.h"

#include <QCompleter>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QLineEdit>
#include <QSpinBox>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

QString sizesText(const records::Shape &shape) {
  QStringList sizes;
  for (int64_t size : shape.sizes())
    sizes << QString::number(size);
  return sizes.join('x');
}

QString sizesText(const records::TensorSpec &spec) {
  QStringList sizes;
  for (int axis = 0; axis < spec.shape_size(); ++axis) {
    bool isNamed = axis < spec.size_names_size() && !spec.size_names(axis).empty();
    sizes << (spec.shape(axis) >= 0 ? QString::number(spec.shape(axis))
              : isNamed             ? QString::fromStdString(spec.size_names(axis))
                                    : u"?"_s);
  }
  return sizes.join(u" × ");
}

std::optional<records::Shape> parseShape(const QString &text) {
  records::Shape shape;
  for (const QString &size : text.split(QRegularExpression(u"[xX×, ]"_s), Qt::SkipEmptyParts)) {
    bool isNumber = false;
    shape.add_sizes(size.toLongLong(&isNumber));
    if (!isNumber || size.startsWith('-'))
      return std::nullopt;
  }
  return shape;
}

/// Its lowest value, 0, stands for `unset`.
QSpinBox *makeCount(const QString &name, const QString &unset, int most, int value) {
  auto *field = new QSpinBox;
  field->setObjectName(name);
  field->setRange(0, most);
  field->setSpecialValueText(unset);
  field->setValue(value);
  return field;
}

QLineEdit *makeName(const std::string &value, const QStringList &suggestions) {
  auto *field = new QLineEdit(QString::fromStdString(value));
  field->setPlaceholderText(TargetDialog::tr("this machine's"));
  field->setCompleter(new QCompleter(suggestions, field));
  return field;
}

} // namespace

QString describeTarget(const records::Recipe &recipe) {
  QStringList parts;
  for (const auto &[name, size] : recipe.dims())
    parts << QString::fromStdString(name) + '=' + QString::number(size);
  for (const auto &[name, shape] : recipe.shapes())
    parts << QString::fromStdString(name) + '=' + sizesText(shape);
  parts.sort();
  for (const std::string &name : {recipe.triple(), recipe.cpu()})
    if (!name.empty())
      parts << QString::fromStdString(name);
  if (!recipe.constants().empty())
    parts << TargetDialog::tr("constants: %1").arg(recipe.constants_size());
  if (!recipe.steering().schedules().empty())
    parts << TargetDialog::tr("schedules: %1").arg(recipe.steering().schedules_size());
  if (recipe.has_memory_budget())
    parts << TargetDialog::tr("pool within %1")
                 .arg(QLocale().formattedDataSize(recipe.memory_budget()));
  if (recipe.threads() > 0)
    parts << TargetDialog::tr("threads: %1").arg(recipe.threads());
  return parts.join(", ");
}

TargetDialog::TargetDialog(QWidget *parent, Compilation &compilation)
    : QDialog(parent), compilation(compilation), constants(new ConstantsBox(compilation)),
      problem(makeProblemLabel()) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Sizes and Target"));
  setMinimumWidth(28 * fontMetrics().height());
  const records::Recipe &recipe = compilation.recipe();
  auto *sizes = new QGroupBox(tr("Sizes"));
  addSizeFields(*new QFormLayout(sizes));

  auto *target = new QGroupBox(tr("Target"));
  auto *form = new QFormLayout(target);
  form->addRow(tr("&Threads"),
               threads = makeCount("threads", tr("all cores"), 1024, recipe.threads()));
  form->addRow(tr("&CPU"), cpu = makeName(recipe.cpu(), {"haswell", "skylake-avx512", "znver4",
                                                         "x86-64", "neoverse-n1", "cortex-a72"}));
  form->addRow(tr("T&riple"),
               triple = makeName(recipe.triple(), {"x86_64-linux-gnu", "aarch64-linux-gnu"}));

  budget = new QLineEdit(recipe.has_memory_budget() ? QString::number(recipe.memory_budget()) : "");
  budget->setObjectName("memoryBudget");
  budget->setPlaceholderText(tr("none, or such as 1.5MB"));
  form->addRow(tr("&Memory budget"), budget);

  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto *layout = new QVBoxLayout(this);
  for (QWidget *widget :
       std::initializer_list<QWidget *>{sizes, constants, target, problem, buttons})
    layout->addWidget(widget);
}

void TargetDialog::addSizeFields(QFormLayout &form) {
  const records::Recipe &recipe = compilation.recipe();
  auto addDim = [&](const std::string &name, int size) {
    QString label = QString::fromStdString(name);
    if (!name.empty() && !dims.contains(name))
      form.addRow(makeLabel(label), dims[name] = makeCount(label, tr("dynamic"), INT_MAX, size));
  };
  auto addShape = [&](const std::string &name, const QString &fixed, const QString &declared) {
    if (shapes.contains(name))
      return;
    QLineEdit *field = shapes[name] = new QLineEdit(fixed);
    field->setPlaceholderText(declared);
    form.addRow(makeLabel(tr("Shape of %1").arg(QString::fromStdString(name))), field);
  };

  // What is fixed already may no longer show in the signature.
  for (const auto &[name, size] :
       std::map<std::string, int64_t>(recipe.dims().begin(), recipe.dims().end()))
    addDim(name, size);
  const auto &inputs = compilation.opened().signature().inputs();
  for (const records::TensorSpec &input : inputs)
    for (const std::string &name : input.size_names())
      addDim(name, 0);
  for (const auto &[name, shape] : recipe.shapes())
    addShape(name, sizesText(shape), {});
  for (const records::TensorSpec &input : inputs)
    if (std::ranges::count(input.shape(), -1) > 0)
      addShape(input.name(), {}, sizesText(input));
  if (form.rowCount() == 0)
    form.addRow(makeDimLabel(tr("Every size of this model's inputs is fixed.")));
}

void TargetDialog::accept() {
  records::Recipe recipe = compilation.recipe();
  recipe.clear_dims();
  recipe.clear_shapes();
  for (const auto &[name, field] : dims)
    if (field->value() > 0)
      (*recipe.mutable_dims())[name] = field->value();
  for (const auto &[name, field] : shapes) {
    std::optional<records::Shape> shape = parseShape(field->text());
    if (!shape) {
      problem->setText(tr("Write a shape as whole numbers, such as 1x3x224x224."));
      problem->show();
      return field->setFocus();
    }
    if (!shape->sizes().empty())
      (*recipe.mutable_shapes())[name] = *shape;
  }
  recipe.clear_memory_budget();
  if (const std::optional<int64_t> bytes = parseByteSize(budget->text().toStdString())) {
    recipe.set_memory_budget(*bytes);
  } else if (!budget->text().trimmed().isEmpty()) {
    problem->setText(tr("Write a budget in bytes, or as 1.5MB or 512KiB."));
    problem->show();
    return budget->setFocus();
  }
  constants->applyTo(recipe);
  recipe.set_threads(threads->value());
  recipe.set_cpu(cpu->text().trimmed().toStdString());
  recipe.set_triple(triple->text().trimmed().toStdString());
  compilation.change(recipe, tr("Set Sizes and Target"));
  QDialog::accept();
}

} // namespace stairwell
