#include "views/frame/SortedTable.h"

#include "views/frame/Controls.h"
#include "views/frame/NameShortener.h"
#include "views/frame/Text.h"

#include <QCollator>
#include <QHeaderView>
#include <QScopedValueRollback>

using namespace Qt::StringLiterals;

namespace stairwell {

class SortedTable::Model : public QAbstractTableModel {
public:
  Model(std::vector<Column> columns, QObject *parent)
      : QAbstractTableModel(parent), columns(std::move(columns)) {}

  int rowCount(const QModelIndex &parent) const override {
    return parent.isValid() ? 0 : items.size();
  }
  int columnCount(const QModelIndex &parent) const override {
    return parent.isValid() ? 0 : columns.size();
  }

  QVariant data(const QModelIndex &index, int role) const override {
    const Column &column = columns[index.column()];
    if (role == Qt::DisplayRole)
      return column.cell(items[index.row()]).text;
    if (role == Qt::ToolTipRole && column.width == 0)
      return plainToolTip(column.cell(items[index.row()]).text);
    return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation == Qt::Vertical)
      return {};
    if (role == Qt::DisplayRole)
      return section == sortColumn
                 ? (sortOrder == Qt::AscendingOrder ? u"▴ "_s : u"▾ "_s) + columns[section].title
                 : columns[section].title;
    return role == Qt::TextAlignmentRole ? alignmentOf(columns[section]) : QVariant();
  }

  void sort(int column, Qt::SortOrder order) override {
    sortColumn = column;
    sortOrder = order;
    setItems(items);
  }

  void setItems(std::vector<int> unsorted) {
    std::vector<std::pair<Cell, int>> keyed;
    for (int item : unsorted)
      keyed.emplace_back(sortColumn < 0 ? Cell() : columns[sortColumn].cell(item), item);
    QCollator collator;
    collator.setNumericMode(true);
    const bool isText = sortColumn >= 0 && columns[sortColumn].width == 0;
    std::ranges::sort(keyed, [&](const auto &a, const auto &b) {
      const double difference =
          isText ? collator.compare(a.first.text, b.first.text)
                 : (a.first.number > b.first.number) - (a.first.number < b.first.number);
      return difference == 0 ? a.second < b.second
                             : (difference < 0) == (sortOrder == Qt::AscendingOrder);
    });
    beginResetModel();
    items.clear();
    for (const auto &[cell, item] : keyed)
      items.push_back(item);
    endResetModel();
  }

  const std::vector<Column> columns;
  std::vector<int> items;

private:
  static QVariant alignmentOf(const Column &column) {
    return (Qt::AlignVCenter | (column.width == 0 ? Qt::AlignLeft : Qt::AlignRight)).toInt();
  }

  int sortColumn = -1;
  Qt::SortOrder sortOrder = Qt::AscendingOrder;
};

SortedTable::SortedTable(std::vector<Column> columns) : rows(new Model(std::move(columns), this)) {
  makeFlat(this);
  setModel(rows);
  setItemDelegate(new ShorteningDelegate(this));
  header()->setStretchLastSection(false);
  header()->setSortIndicator(-1, Qt::AscendingOrder);
  setSortingEnabled(true);
  // The style would draw it over a title that is aligned right, so the title carries it.
  header()->setSortIndicatorShown(false);
  for (int section = 0; section < header()->count(); ++section) {
    if (const int digits = rows->columns[section].width)
      header()->resizeSection(section, std::max(fontMetrics().horizontalAdvance(u'0') * digits + 16,
                                                header()->sectionSizeHint(section) + 12));
    else
      header()->setSectionResizeMode(section, QHeaderView::Stretch);
  }
  connect(rows, &QAbstractItemModel::modelReset, this, [this] { selectItem(selected); });
}

void SortedTable::setItems(std::vector<int> items) { rows->setItems(std::move(items)); }

int SortedTable::itemAt(int row) const { return rows->items[row]; }

void SortedTable::selectItem(int item) {
  const QScopedValueRollback quiet(isQuiet, true);
  selected = item;
  setCurrentIndex(rows->index(std::ranges::find(rows->items, item) - rows->items.begin(), 0));
}

void SortedTable::selectionChanged(const QItemSelection &added, const QItemSelection &removed) {
  QTreeView::selectionChanged(added, removed);
  if (isQuiet || added.isEmpty())
    return;
  selected = itemAt(added.first().top());
  Q_EMIT itemPicked(selected);
}

} // namespace stairwell
