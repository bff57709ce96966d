#pragma once

#include "views/run/TensorList.h"

#include <QToolBar>

class QComboBox;
class QLabel;

namespace stairwell {

/// How far an output is from what was expected, with links to where, and the choice of which of
/// them to look at.
class ComparisonBar : public QToolBar {
  Q_OBJECT

public:
  enum Side { Actual, Expected, Difference };

  ComparisonBar();

  /// The entry must have a comparison.
  void setEntry(const TensorEntry &entry);
  Side side() const;

Q_SIGNALS:
  void sideChanged();
  /// By its row-major index.
  void elementChosen(qint64 index);

private:
  QComboBox *sides;
  QLabel *errors;
};

/// `actual - expected`, as float32.
SharedTensor differenceOf(const records::Tensor &actual, const records::Tensor &expected);

} // namespace stairwell
