#pragma once

#include "views/run/TensorSlice.h"

#include <QWidget>

namespace stairwell {

/// A row of fields that choose a slice: its two axes, and the position along each of the others.
class SliceControls : public QWidget {
  Q_OBJECT

public:
  SliceControls();

  /// The choice stays if the shape is that of the tensor before.
  void setTensor(SharedTensor tensor);
  /// Moves to the slice that holds an element, given by its row-major index.
  void include(int64_t index);
  const TensorSlice &slice() const { return chosen; }

Q_SIGNALS:
  void sliceChanged();

private:
  void rebuild();
  void addAxisChoice(const QString &label, int &axis, int &otherAxis);

  TensorSlice chosen;
};

} // namespace stairwell
