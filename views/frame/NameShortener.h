#pragma once

#include <QFontMetricsF>
#include <QHash>
#include <QSet>
#include <QStringList>
#include <QStyledItemDelegate>

#include <map>

class QAbstractItemView;

namespace stairwell {

/// Shortens a name by leaving out the words that the names around it have too.
class NameShortener {
public:
  explicit NameShortener(const QStringList &all = {});

  /// Whole words only. Empty if what tells the name from the others does not fit.
  QString wordsThatFit(const QString &name, const QFontMetricsF &metrics, double width) const;
  /// Failing that, the end of what tells it from the others.
  QString fit(const QString &name, const QFontMetricsF &metrics, double width) const;

private:
  QString shortest(const QString &name, const QFontMetricsF &metrics, double width) const;

  /// By the hash of a word, how often it occurs.
  QHash<size_t, int> counts;
  /// The hashes of the beginnings after which names go different ways.
  QSet<size_t> forks;
  bool knowsAll = true;
};

/// Shortens each text that is too long among those of its column.
class ShorteningDelegate : public QStyledItemDelegate {
public:
  /// The view must have its model.
  explicit ShorteningDelegate(QAbstractItemView *view);

  void paint(QPainter *painter, const QStyleOptionViewItem &option,
             const QModelIndex &index) const override;

private:
  /// Made when a text of the column first does not fit.
  mutable std::map<int, NameShortener> columns;
};

} // namespace stairwell
