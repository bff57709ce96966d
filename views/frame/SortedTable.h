#pragma once

#include <QTreeView>

#include <functional>
#include <vector>

namespace stairwell {

/// A flat, sortable list of numbered items, described by one function for each column.
class SortedTable : public QTreeView {
  Q_OBJECT

public:
  struct Cell {
    QString text;
    /// What a numeric column is sorted by.
    double number = 0;
  };
  struct Column {
    QString title;
    /// In digits. 0 makes it a column of text; these share the width that the others leave.
    int width;
    std::function<Cell(int item)> cell;
  };

  explicit SortedTable(std::vector<Column> columns);

  void setItems(std::vector<int> items);
  /// -1 for none. It does not emit itemPicked.
  void selectItem(int item);
  int itemAt(int row) const;

Q_SIGNALS:
  void itemPicked(int item);

protected:
  void selectionChanged(const QItemSelection &added, const QItemSelection &removed) override;

private:
  class Model;

  Model *rows;
  int selected = -1;
  bool isQuiet = false;
};

} // namespace stairwell
