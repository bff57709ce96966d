#include "views/frame/NameShortener.h"

#include <QAbstractItemView>

#include <numeric>

namespace stairwell {
namespace {

bool isSeparator(QChar character) { return QStringView(u"/._-,: ").contains(character); }

/// Each with the separators before it. A number belongs to the word before it, as in "layer.3".
QList<QStringView> wordsOf(QStringView name) {
  QList<QStringView> words;
  qsizetype start = 0;
  for (qsizetype at = 1; at < name.size(); ++at)
    if (isSeparator(name[at]) && !isSeparator(name[at - 1]) && at + 1 < name.size() &&
        (!name[at + 1].isDigit() || name[at] == u'/')) {
      words << name.sliced(start, at - start);
      start = at;
    }
  return words << name.sliced(start);
}

QStringView bodyOf(QStringView word) {
  return {std::find_if_not(word.begin(), word.end(), isSeparator), word.end()};
}

QString joined(const QList<QStringView> &words, const std::vector<bool> &dropped) {
  QString text;
  for (qsizetype word = 0; word < words.size(); ++word) {
    const bool followsGap = word > 0 && dropped[word - 1];
    if (!dropped[word])
      text += followsGap ? bodyOf(words[word]) : words[word];
    else if (!followsGap)
      text += u'…';
  }
  return text;
}

} // namespace

NameShortener::NameShortener(const QStringList &all) {
  // More would hold up the window, and tell little that is new.
  constexpr qsizetype mostNames = 2000;
  const QStringList names = all.mid(0, mostNames);
  knowsAll = all.size() <= mostNames;
  QHash<size_t, size_t> followers;
  for (const QString &name : QSet<QString>(names.begin(), names.end())) {
    size_t beginning = 0;
    for (QStringView word : wordsOf(name) + QList{QStringView()}) {
      const size_t own = qHash(bodyOf(word));
      ++counts[own];
      if (auto follower = followers.constFind(beginning); follower == followers.cend())
        followers.insert(beginning, own);
      else if (*follower != own)
        forks << beginning;
      beginning = qHashMulti(beginning, own);
    }
  }
}

QString NameShortener::shortest(const QString &name, const QFontMetricsF &metrics,
                                double width) const {
  constexpr qsizetype mostWords = 64;
  if (name.isEmpty() || metrics.horizontalAdvance(name) <= width)
    return name;
  QList<QStringView> words = wordsOf(name);
  if (words.size() > mostWords) {
    words[mostWords - 1] = QStringView(words[mostWords - 1].begin(), name.constEnd());
    words.resize(mostWords);
  }
  // What must stay: the last word at which it parts from another name, and the numbers at which it
  // does. In a list of names, that holds for the first of them.
  std::vector<bool> isNeeded(words.size());
  qsizetype lastFork = -1, first = 0;
  for (size_t beginning = 0; first < words.size() && !words[first].startsWith(u','); ++first) {
    if (forks.contains(beginning) || (!knowsAll && words[first].back().isDigit()))
      isNeeded[lastFork = first] = words[first].back().isDigit();
    beginning = qHashMulti(beginning, qHash(bodyOf(words[first])));
  }
  isNeeded[lastFork < 0 ? std::max<qsizetype>(first - 1, 0) : lastFork] = true;

  std::vector<qsizetype> order(words.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](qsizetype word) {
    return word >= first ? std::pair(INT_MAX, word)
                         : std::pair(counts.value(qHash(bodyOf(words[word]))), -word);
  });
  std::vector<bool> dropped(words.size());
  QString text = name;
  for (qsizetype word : order) {
    dropped[word] = !isNeeded[word];
    text = joined(words, dropped);
    if (metrics.horizontalAdvance(text) <= width)
      break;
  }
  return text;
}

QString NameShortener::wordsThatFit(const QString &name, const QFontMetricsF &metrics,
                                    double width) const {
  const QString text = shortest(name, metrics, width);
  return metrics.horizontalAdvance(text) <= width ? text : QString();
}

QString NameShortener::fit(const QString &name, const QFontMetricsF &metrics, double width) const {
  return metrics.elidedText(shortest(name, metrics, width), Qt::ElideLeft, width);
}

ShorteningDelegate::ShorteningDelegate(QAbstractItemView *view) : QStyledItemDelegate(view) {
  auto forget = [this] { columns.clear(); };
  connect(view->model(), &QAbstractItemModel::modelReset, this, forget);
  connect(view->model(), &QAbstractItemModel::rowsInserted, this, forget);
  connect(view->model(), &QAbstractItemModel::dataChanged, this, forget);
}

void ShorteningDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option,
                               const QModelIndex &index) const {
  constexpr int padding = 8;
  QStyleOptionViewItem own = option;
  initStyleOption(&own, index);
  const QStyle &style = *own.widget->style();
  const int room =
      style.subElementRect(QStyle::SE_ItemViewItemText, &own, own.widget).width() - padding;
  if (own.displayAlignment.testFlag(Qt::AlignLeft) &&
      own.fontMetrics.horizontalAdvance(own.text) > room) {
    if (!columns.contains(index.column())) {
      QStringList names;
      for (int row = 0; row < index.model()->rowCount(); ++row)
        names << index.model()->index(row, index.column()).data().toString();
      columns.emplace(index.column(), names);
    }
    own.text = columns.at(index.column()).fit(own.text, QFontMetricsF(own.font), room);
  }
  style.drawControl(QStyle::CE_ItemViewItem, &own, painter, own.widget);
}

} // namespace stairwell
