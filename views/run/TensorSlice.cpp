#include "views/run/TensorSlice.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Theme.h"

#include <cmath>

namespace stairwell {

TensorSlice::TensorSlice(SharedTensor whole)
    : tensor(std::move(whole)), position(tensor->shape_size()) {
  std::vector<int> axes;
  for (int axis = 0; axis < tensor->shape_size(); ++axis)
    if (sizeOf(axis) > 1)
      axes.push_back(axis);
  bool channelsLast = axes.size() >= 3 && sizeOf(axes.back()) == 3 && sizeOf(axes.end()[-3]) > 3;
  if (channelsLast)
    axes.pop_back();
  if (axes.size() >= 2) {
    rowAxis = axes.end()[-2];
    columnAxis = axes.back();
  } else if (!axes.empty()) {
    rowAxis = axes.back();
  }
}

int64_t TensorSlice::strideOf(int axis) const {
  int64_t stride = 1;
  for (int inner = axis + 1; inner < tensor->shape_size(); ++inner)
    stride *= sizeOf(inner);
  return axis < 0 ? 0 : stride;
}

int64_t TensorSlice::indexAt(int64_t row, int64_t column) const {
  int64_t index = 0;
  for (int axis = 0; axis < tensor->shape_size(); ++axis)
    index = index * sizeOf(axis) + (axis == rowAxis      ? row
                                    : axis == columnAxis ? column
                                                         : position[axis]);
  return index;
}

int TensorSlice::colourAxis() const {
  for (int axis = tensor->shape_size(); axis-- > 0;)
    if (axis != rowAxis && axis != columnAxis && sizeOf(axis) == 3)
      return axis;
  return -1;
}

void SliceModel::setSlice(TensorSlice shown) {
  beginResetModel();
  slice = std::move(shown);
  endResetModel();
}

int SliceModel::rowCount(const QModelIndex &parent) const {
  return parent.isValid() || slice.isEmpty() ? 0 : static_cast<int>(slice.sizeOf(slice.rowAxis));
}

int SliceModel::columnCount(const QModelIndex &parent) const {
  return parent.isValid() || slice.isEmpty() ? 0 : static_cast<int>(slice.sizeOf(slice.columnAxis));
}

QVariant SliceModel::data(const QModelIndex &cell, int role) const {
  if (!cell.isValid())
    return {};
  const records::Tensor &tensor = *slice.tensor;
  int64_t index = slice.indexAt(cell.row(), cell.column());
  switch (role) {
  case Qt::DisplayRole:
    return isFloat(tensor.type()) ? QString::number(valueAt(tensor, index), 'g', 5)
                                  : QString::fromStdString(valueText(tensor, index));
  case Qt::ToolTipRole:
    return QString::fromStdString(positionText(tensor, index) + " = " + valueText(tensor, index));
  case Qt::TextAlignmentRole:
    return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  case Qt::BackgroundRole:
    return std::isfinite(valueAt(tensor, index)) ? QVariant() : Theme::colors().errorFill;
  default:
    return {};
  }
}

QVariant SliceModel::headerData(int section, Qt::Orientation, int role) const {
  if (role == Qt::ForegroundRole)
    return Theme::colors().dimText;
  if (role == Qt::TextAlignmentRole)
    return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  return role == Qt::DisplayRole ? section : QVariant();
}

} // namespace stairwell
