#include "views/run/RunSettingsDialog.h"

#include "views/frame/Controls.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <cmath>
#include <set>

namespace stairwell {

RunSettingsDialog::RunSettingsDialog(RunSettings current, const records::Signature &signature,
                                     QWidget *parent)
    : QDialog(parent), edited(std::move(current)), form(new QFormLayout(this)),
      problem(makeProblemLabel()) {
  setWindowTitle(tr("Run Settings"));
  setMinimumWidth(420);
  addRandomFields(signature);
  addImageFields();
  addHeading(tr("Timing and comparison"));
  addInteger("runs", tr("Timed runs"), edited.runs, [this](int runs) { edited.runs = runs; });
  addNumbers("relative", tr("Relative tolerance"), {edited.tolerance.relative}, {}, {1},
             [this](const Numbers &given) { edited.tolerance.relative = given[0]; });
  addNumbers("absolute", tr("Absolute tolerance"), {edited.tolerance.absolute}, {}, {1},
             [this](const Numbers &given) { edited.tolerance.absolute = given[0]; });

  form->addRow(problem);
  auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &RunSettingsDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void RunSettingsDialog::addRandomFields(const records::Signature &signature) {
  records::Inputs &inputs = edited.inputs;
  addHeading(tr("Random values"));
  addInteger("seed", tr("Seed"), static_cast<int>(inputs.seed()),
             [&inputs](int seed) { inputs.set_seed(seed); });
  addNumbers("range", tr("Range"),
             inputs.has_range() ? Numbers{inputs.range().lowest(), inputs.range().highest()}
                                : Numbers{},
             tr("-1 1, or 0 1 for integers"), {0, 2}, [&inputs](const Numbers &ends) {
               inputs.clear_range();
               if (ends.empty())
                 return;
               inputs.mutable_range()->set_lowest(std::min(ends[0], ends[1]));
               inputs.mutable_range()->set_highest(std::max(ends[0], ends[1]));
             });
  std::set<std::string> names;
  for (const records::TensorSpec &input : signature.inputs())
    for (int axis = 0; axis < input.size_names_size(); ++axis) {
      const std::string &name = input.size_names(axis);
      if (name.empty() || input.shape(axis) >= 0 || !names.insert(name).second)
        continue;
      auto known = inputs.dims().find(name);
      addInteger("size." + QString::fromStdString(name), QString::fromStdString(name),
                 known == inputs.dims().end() ? 1 : static_cast<int>(known->second),
                 [&inputs, name](int size) { (*inputs.mutable_dims())[name] = size; });
    }
}

void RunSettingsDialog::addImageFields() {
  using Settings = records::ImageSettings;
  Settings &image = *edited.inputs.mutable_image();
  addHeading(tr("Images"));
  addChoice("resize", tr("Size"), {tr("Scale and crop"), tr("Stretch"), tr("Keep")}, image.resize(),
            [&image](int choice) { image.set_resize(static_cast<Settings::Resize>(choice)); });
  addChoice("layout", tr("Layout"), {tr("From the input's shape"), "NCHW", "NHWC"}, image.layout(),
            [&image](int choice) { image.set_layout(static_cast<Settings::Layout>(choice)); });
  addChoice("order", tr("Channels"), {"RGB", "BGR"}, image.bgr(),
            [&image](int choice) { image.set_bgr(choice == 1); });
  addNumbers("scale", tr("Multiply by"), image.has_scale() ? Numbers{image.scale()} : Numbers{},
             tr("1/255, or 1 for integers"), {0, 1}, [&image](const Numbers &given) {
               given.empty() ? image.clear_scale() : image.set_scale(given[0]);
             });
  addNumbers("mean", tr("Subtract"), {image.mean().begin(), image.mean().end()},
             tr("ImageNet: 0.485 0.456 0.406"), {0, 1, 3, 4}, [&image](const Numbers &given) {
               image.mutable_mean()->Assign(given.begin(), given.end());
             });
  addNumbers("deviation", tr("Divide by"), {image.deviation().begin(), image.deviation().end()},
             tr("ImageNet: 0.229 0.224 0.225"), {0, 1, 3, 4}, [&image](const Numbers &given) {
               image.mutable_deviation()->Assign(given.begin(), given.end());
             });
}

void RunSettingsDialog::addHeading(const QString &text) {
  QLabel *heading = makeHeading(text);
  heading->setContentsMargins(0, form->rowCount() == 0 ? 0 : 8, 0, 0);
  form->addRow(heading);
}

void RunSettingsDialog::addInteger(const QString &name, const QString &label, int value,
                                   std::function<void(int)> store) {
  auto *field = new QSpinBox;
  field->setObjectName(name);
  field->setRange(0, std::numeric_limits<int>::max());
  field->setValue(value);
  form->addRow(makeLabel(label), field);
  readers.emplace_back([field, store = std::move(store)] {
    store(field->value());
    return QString();
  });
}

void RunSettingsDialog::addChoice(const QString &name, const QString &label,
                                  const QStringList &choices, int value,
                                  std::function<void(int)> store) {
  auto *field = new QComboBox;
  field->setObjectName(name);
  field->addItems(choices);
  field->setCurrentIndex(value);
  form->addRow(label, field);
  readers.emplace_back([field, store = std::move(store)] {
    store(field->currentIndex());
    return QString();
  });
}

void RunSettingsDialog::addNumbers(const QString &name, const QString &label, const Numbers &values,
                                   const QString &hint, std::vector<size_t> counts,
                                   std::function<void(const Numbers &)> store) {
  QStringList words;
  for (double value : values)
    words << QString::number(value, 'g', QLocale::FloatingPointShortest);
  auto *field = new QLineEdit(words.join(' '));
  field->setObjectName(name);
  field->setPlaceholderText(hint);
  form->addRow(label, field);
  readers.emplace_back([=, counts = std::move(counts), store = std::move(store)] {
    Numbers given;
    // A comma between digits may be a decimal one, so it never parts numbers.
    for (const QString &word :
         field->text().split(QRegularExpression(",?\\s+"), Qt::SkipEmptyParts)) {
      QStringList fraction = word.split('/');
      bool isNumber = false, hasDivisor = true;
      double value = fraction[0].toDouble(&isNumber);
      if (fraction.size() > 1)
        value /= fraction[1].toDouble(&hasDivisor);
      if (!isNumber || !hasDivisor || fraction.size() > 2 || !std::isfinite(value))
        return tr("%1: “%2” is not a number. Write decimals with a point, and part numbers with "
                  "spaces.")
            .arg(label, word);
      given.push_back(value);
    }
    if (std::ranges::find(counts, given.size()) == counts.end())
      return tr("%1 cannot take %n number(s).", nullptr, static_cast<int>(given.size())).arg(label);
    store(given);
    return QString();
  });
}

void RunSettingsDialog::accept() {
  for (const auto &read : readers)
    if (QString message = read(); !message.isEmpty()) {
      problem->setText(message);
      return problem->show();
    }
  if (edited.tolerance.relative < 0 || edited.tolerance.absolute < 0) {
    problem->setText(tr("A tolerance cannot be negative."));
    return problem->show();
  }
  QDialog::accept();
}

} // namespace stairwell
