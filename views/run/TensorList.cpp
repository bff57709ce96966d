#include "views/run/TensorList.h"

#include "views/frame/Controls.h"
#include "views/frame/NameShortener.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QHeaderView>

namespace stairwell {
namespace {

enum Column { RoleColumn, Name, Type, Remark };

} // namespace

TensorList::TensorList() {
  setObjectName("run.tensors");
  makeFlat(this);
  setHeaderLabels({{}, tr("Tensor"), tr("Type"), {}});
  setItemDelegateForColumn(Name, new ShorteningDelegate(this));
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&Theme::instance(), &Theme::changed, this, &TensorList::colourRows);
  connect(this, &QTreeWidget::currentItemChanged, this, &TensorList::currentEntryChanged);
}

const TensorEntry *TensorList::current() const {
  return currentItem() ? &listed[indexOfTopLevelItem(currentItem())] : nullptr;
}

void TensorList::setEntries(TensorEntry::Role role, std::vector<TensorEntry> entries) {
  QSignalBlocker quiet(this);
  int row = std::max(0, indexOfTopLevelItem(currentItem()));
  clear();
  std::erase_if(listed, [&](const TensorEntry &entry) { return entry.role == role; });
  for (TensorEntry &entry : entries)
    entry.role = role;
  listed.insert(std::ranges::lower_bound(listed, role, {}, &TensorEntry::role), entries.begin(),
                entries.end());

  for (const TensorEntry &entry : listed) {
    QString name = QString::fromStdString(entry.name), remark = entry.remark;
    if (entry.comparison)
      remark = entry.comparison->agrees() ? tr("✓ agrees") : tr("✗ differs");
    auto *item =
        new QTreeWidgetItem(this, {QStringList{tr("input"), tr("output"), tr("probe")}[entry.role],
                                   name, entry.type, remark});
    item->setToolTip(Name, plainToolTip(name));
    item->setToolTip(Type, plainToolTip(entry.type));
    item->setToolTip(Remark, plainToolTip(remark));
  }
  for (Column column : {RoleColumn, Name, Type})
    setColumnWidth(
        column,
        std::min(std::max(sizeHintForColumn(column), header()->sectionSizeHint(column)) + 10,
                 (column == Type ? 48 : 22) * fontMetrics().averageCharWidth()));
  colourRows();
  choose(std::min(row, topLevelItemCount() - 1));
  quiet.unblock();
  Q_EMIT currentEntryChanged();
}

void TensorList::colourRows() {
  const Colors &colors = Theme::colors();
  for (int row = 0; row < topLevelItemCount(); ++row) {
    const std::optional<TensorComparison> &found = listed[row].comparison;
    topLevelItem(row)->setForeground(RoleColumn, colors.dimText);
    topLevelItem(row)->setForeground(Remark, !found            ? colors.dimText
                                             : found->agrees() ? colors.success
                                                               : colors.error);
  }
}

void TensorList::setRemark(int row, const QString &remark) {
  listed[row].remark = remark;
  topLevelItem(row)->setText(Remark, remark);
  topLevelItem(row)->setToolTip(Remark, plainToolTip(remark));
}

} // namespace stairwell
