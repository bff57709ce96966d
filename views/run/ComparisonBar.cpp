#include "views/run/ComparisonBar.h"

#include "compiler_core/records/TensorValues.h"

#include <QComboBox>
#include <QLabel>

namespace stairwell {

ComparisonBar::ComparisonBar() : sides(new QComboBox), errors(new QLabel) {
  sides->setObjectName("run.side");
  sides->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  errors->setObjectName("run.errors");
  errors->setTextFormat(Qt::RichText);
  errors->setContentsMargins(6, 0, 0, 0);
  errors->setMinimumWidth(1);
  errors->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(sides);
  addWidget(errors);
  connect(sides, &QComboBox::activated, this, &ComparisonBar::sideChanged);
  connect(errors, &QLabel::linkActivated, this,
          [this](const QString &index) { Q_EMIT elementChosen(index.toLongLong()); });
}

ComparisonBar::Side ComparisonBar::side() const { return static_cast<Side>(sides->currentIndex()); }

void ComparisonBar::setEntry(const TensorEntry &entry) {
  const TensorComparison &found = *entry.comparison;
  int before = sides->currentIndex();
  sides->clear();
  sides->addItems({tr("Output"), tr("Expected")});
  if (found.incomparable.empty())
    sides->addItem(tr("Difference"));
  sides->setCurrentIndex(before > 0 && before < sides->count() ? before : 0);

  auto at = [&](double error, int64_t index) {
    QString amount = locale().toString(error, 'g', 2);
    if (index < 0 || error == 0)
      return amount;
    QString position =
        QString::fromStdString(positionText(*entry.values, index)).replace(' ', "&nbsp;");
    return tr("%1 at %2")
        .arg(amount, QString("<a style='text-decoration:none' href='%1'>%2</a>")
                         .arg(QString::number(index), position));
  };
  QString text = tr("Largest error %1, relative %2")
                     .arg(at(found.largestAbsoluteError, found.largestAbsoluteErrorAt),
                          at(found.largestRelativeError, found.largestRelativeErrorAt));
  if (found.mismatchCount > 0)
    text.prepend(
        tr("%L1 of %L2 differ.").arg(found.mismatchCount).arg(elementCount(*entry.values)) + " ");
  errors->setText(found.incomparable.empty()
                      ? text
                      : QString::fromStdString(found.incomparable).toHtmlEscaped());
}

SharedTensor differenceOf(const records::Tensor &actual, const records::Tensor &expected) {
  records::Tensor difference = zeroTensor(records::FLOAT32, shapeOf(actual));
  for (int64_t index = 0, count = elementCount(actual); index < count; ++index) {
    double got = valueAt(actual, index), wanted = valueAt(expected, index);
    setValue(difference, index, got == wanted ? 0 : got - wanted);
  }
  return std::make_shared<records::Tensor>(std::move(difference));
}

} // namespace stairwell
