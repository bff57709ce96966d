#include "views/run/SliceControls.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Controls.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QSpinBox>

namespace stairwell {

SliceControls::SliceControls() {
  auto *row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
}

void SliceControls::setTensor(SharedTensor tensor) {
  if (tensor && chosen.tensor && std::ranges::equal(tensor->shape(), chosen.tensor->shape()))
    chosen.tensor = std::move(tensor);
  else
    chosen = tensor ? TensorSlice(std::move(tensor)) : TensorSlice();
  rebuild();
}

void SliceControls::include(int64_t index) {
  chosen.position = positionOf(*chosen.tensor, index);
  rebuild();
}

void SliceControls::rebuild() {
  while (std::unique_ptr<QLayoutItem> item{layout()->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->setObjectName({});
    item->widget()->deleteLater();
  }
  bool hasOtherAxes = false;
  for (int axis = 0; !chosen.isEmpty() && axis < chosen.tensor->shape_size(); ++axis) {
    if (axis == chosen.rowAxis || axis == chosen.columnAxis || chosen.sizeOf(axis) == 1)
      continue;
    hasOtherAxes = true;
    auto *position = new QSpinBox;
    position->setObjectName(QString("run.axis%1").arg(axis));
    position->setRange(0, static_cast<int>(chosen.sizeOf(axis) - 1));
    position->setValue(static_cast<int>(chosen.position[axis]));
    connect(position, &QSpinBox::valueChanged, this, [this, axis](int value) {
      chosen.position[axis] = value;
      Q_EMIT sliceChanged();
    });
    layout()->addWidget(makeDimLabel(tr("Axis %1").arg(axis)));
    layout()->addWidget(position);
  }
  if (hasOtherAxes) {
    addAxisChoice(tr("Rows"), chosen.rowAxis, chosen.columnAxis);
    addAxisChoice(tr("Columns"), chosen.columnAxis, chosen.rowAxis);
  }
  Q_EMIT sliceChanged();
}

void SliceControls::addAxisChoice(const QString &label, int &axis, int &otherAxis) {
  auto *choice = new QComboBox;
  choice->setToolTip(tr("The axis that runs along them"));
  for (int each = 0; each < chosen.tensor->shape_size(); ++each)
    choice->addItem(QString::number(each));
  choice->setCurrentIndex(axis);
  connect(choice, &QComboBox::activated, this, [this, &axis, &otherAxis](int wanted) {
    if (wanted == otherAxis)
      otherAxis = axis;
    axis = wanted;
    rebuild();
  });
  layout()->addWidget(makeDimLabel(label));
  layout()->addWidget(choice);
}

} // namespace stairwell
