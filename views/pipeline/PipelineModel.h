#pragma once

#include "views/pipeline/OpenPass.h"

#include <QAbstractItemModel>

namespace stairwell {

/// A row for the input, for each step (also one that is off or has not run), and for each stage
/// past MLIR. The open pass has a row in it for each rewrite that is listed.
class PipelineModel : public QAbstractItemModel {
  Q_OBJECT

public:
  enum Column { Pass, Ops, Time, Number, ColumnCount };

  struct Row {
    enum class State { Changed, Unchanged, Waiting, Running, Failed, Off };

    QString name;
    State state = State::Waiting;
    /// -1 for none.
    int step = -1, stage = -1;
    int64_t ops = 0;
    double seconds = 0;
    QString toolTip;
    Compilation::Verdict verdict;
    bool canOpen = false;
    QString phase, scope;

    bool operator==(const Row &) const = default;
  };

  explicit PipelineModel(const OpenPass &pass);

  void update(const Compilation &compilation);
  const std::vector<Row> &rows() const { return list; }

  /// A log tells neither counts nor times, so its Ops column has what each pass ran on.
  bool isLog() const { return showsLog; }
  /// Of the open pass; not valid if there is none.
  QModelIndex openIndex() const { return index(openRow, 0); }

  /// A view moves its current row meanwhile, which is no choice of the user's.
  bool isRemovingRewrites() const { return isRemoving; }

  QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
  QModelIndex parent(const QModelIndex &child) const override;
  bool hasChildren(const QModelIndex &parent = {}) const override;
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
  void removeRewrites();
  void addRewrites();
  QVariant rewriteData(const QModelIndex &index, int role) const;

  const OpenPass &pass;
  std::vector<Row> list;
  int openRow = -1, rewriteRows = 0;
  bool isRemoving = false, showsLog = false, showsVerdicts = false;
};

} // namespace stairwell
