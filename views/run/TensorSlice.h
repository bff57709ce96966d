#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include <QAbstractTableModel>

#include <memory>
#include <vector>

namespace stairwell {

using SharedTensor = std::shared_ptr<const records::Tensor>;

/// Two axes of a tensor, at a fixed position along the others.
struct TensorSlice {
  TensorSlice() = default;
  /// Starts at the origin, with the axes that would show a picture upright.
  explicit TensorSlice(SharedTensor tensor);

  /// 1 for the axis -1, which stands for none.
  int64_t sizeOf(int axis) const { return axis < 0 ? 1 : tensor->shape(axis); }
  int64_t strideOf(int axis) const;
  int64_t indexAt(int64_t row, int64_t column) const;
  bool isEmpty() const { return !tensor || tensor->data().empty(); }
  /// Another axis of size 3, or -1.
  int colourAxis() const;

  SharedTensor tensor;
  int rowAxis = -1;
  int columnAxis = -1;
  std::vector<int64_t> position;
};

/// Makes text only for the cells that are asked for.
class SliceModel : public QAbstractTableModel {
  Q_OBJECT

public:
  void setSlice(TensorSlice shown);

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &cell, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
  TensorSlice slice;
};

} // namespace stairwell
