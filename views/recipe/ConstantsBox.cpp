#include "views/recipe/ConstantsBox.h"

#include <QComboBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

namespace stairwell {

ConstantsBox::ConstantsBox(const Compilation &compilation)
    : QGroupBox(tr("Constant inputs")), input(new QComboBox), constants(new QListWidget) {
  setToolTip(tr("Weights that arrive as inputs are folded and packed once they are constants."));
  for (const records::TensorSpec &spec : compilation.opened().signature().inputs())
    input->addItem(QString::fromStdString(spec.name()), QString::fromStdString(spec.name() + "="));
  input->addItem(tr("All that an .npz names"), QString());
  input->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  input->setAccessibleName(tr("Input"));
  for (const std::string &constant : compilation.recipe().constants())
    constants->addItem(QString::fromStdString(constant));
  constants->setAccessibleName(title());
  constants->setTextElideMode(Qt::ElideMiddle);
  constants->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  constants->setFixedHeight(5 * fontMetrics().height());

  auto *add = new QPushButton(tr("From &File…")), *remove = new QPushButton(tr("Re&move"));
  remove->setEnabled(false);
  const QString folder = QFileInfo(QString::fromStdString(compilation.recipe().file())).path();
  connect(add, &QPushButton::clicked, this, [this, folder] {
    if (QString path = QFileDialog::getOpenFileName(this, title(), folder,
                                                    tr("Tensors") + " (*.npy *.npz *.pb *.csv)");
        !path.isEmpty())
      addFile(path);
  });
  connect(remove, &QPushButton::clicked, this, [this] { delete constants->currentItem(); });
  connect(constants, &QListWidget::currentRowChanged, remove,
          [remove](int row) { remove->setEnabled(row >= 0); });
  auto *grid = new QGridLayout(this);
  grid->addWidget(input, 0, 0);
  grid->addWidget(add, 0, 1);
  grid->addWidget(constants, 1, 0);
  grid->addWidget(remove, 1, 1, Qt::AlignTop);
  grid->setColumnStretch(0, 1);
}

void ConstantsBox::addFile(const QString &path) {
  const QString name = input->currentData().toString();
  qDeleteAll(constants->findItems(name.isEmpty() ? path : name,
                                  Qt::MatchStartsWith | Qt::MatchCaseSensitive));
  constants->addItem(name + path);
}

void ConstantsBox::applyTo(records::Recipe &recipe) const {
  recipe.clear_constants();
  for (int row = 0; row < constants->count(); ++row)
    recipe.add_constants(constants->item(row)->text().toStdString());
}

} // namespace stairwell
