#pragma once

#include "views/frame/Compilation.h"

#include <QAbstractTableModel>

namespace stairwell {

/// A row for the input, for each step (also one that is off or has not run), and for each stage
/// past MLIR.
class PipelineModel : public QAbstractTableModel {
  Q_OBJECT

public:
  enum Column { Pass, Ops, Time, ColumnCount };

  struct Row {
    enum class State { Changed, Unchanged, Waiting, Running, Failed, Off };

    QString name;
    State state = State::Waiting;
    /// -1 for none.
    int step = -1, stage = -1;
    int64_t ops = 0;
    double seconds = 0;
    QString toolTip;
    Compilation::Remark remark;
  };

  void update(const Compilation &compilation);
  const std::vector<Row> &rows() const { return list; }

  int rowCount(const QModelIndex &parent = {}) const override;
  int columnCount(const QModelIndex &parent = {}) const override;
  QVariant data(const QModelIndex &index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex &index) const override;
  bool setData(const QModelIndex &index, const QVariant &value, int role) override;

  Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
  QStringList mimeTypes() const override;
  QMimeData *mimeData(const QModelIndexList &indexes) const override;
  bool dropMimeData(const QMimeData *data, Qt::DropAction action, int row, int column,
                    const QModelIndex &parent) override;

Q_SIGNALS:
  void stepToggled(int step);
  /// `to` is its position afterwards.
  void stepDragged(int from, int to);

private:
  std::vector<Row> list;
};

} // namespace stairwell
