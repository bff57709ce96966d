#include "views/run/TensorPane.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/run/Histogram.h"
#include "views/run/SliceControls.h"
#include "views/run/TensorImage.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QPainter>
#include <QStackedWidget>
#include <QStyledItemDelegate>
#include <QTabBar>
#include <QTableView>
#include <QTreeWidget>
#include <QtConcurrentRun>

#include <cmath>

namespace stairwell {
namespace {

constexpr int histogramBins = 64, largestShown = 10;

enum Column { Position, Label, Value, Bar };

/// Draws a cell's share, from 0 to 1, as a bar.
class BarDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter *painter, const QStyleOptionViewItem &option,
             const QModelIndex &cell) const override {
    QStyledItemDelegate::paint(painter, option, cell);
    QRectF bar = option.rect.adjusted(6, 5, -10, -5);
    bar.setWidth(std::max(1.0, bar.width() * cell.data(Qt::UserRole).toDouble()));
    painter->fillRect(bar, Theme::colors().accent);
  }
};

} // namespace

TensorPane::TensorPane()
    : tabs(new QTabBar), controls(new SliceControls), inColour(new QCheckBox(tr("RGB"))),
      pages(new QStackedWidget), table(new QTableView), image(new TensorImage),
      histogram(new Histogram), largest(new QTreeWidget), statistics(makeDimLabel()) {
  tabs->setObjectName("run.pages");
  tabs->setExpanding(false);
  for (const QString &name : {tr("Values"), tr("Image"), tr("Histogram"), tr("Largest")})
    tabs->addTab(name);
  for (QWidget *page : std::initializer_list<QWidget *>{table, image, histogram, largest})
    pages->addWidget(page);
  inColour->setChecked(true);

  table->setObjectName("run.values");
  table->setModel(&model);
  table->setFrameShape(QFrame::NoFrame);
  table->setShowGrid(false);
  table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
  table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-0.00012345") +
                                                   12);
  largest->setObjectName("run.largest");
  makeFlat(largest);
  largest->setHeaderLabels({tr("Position"), tr("Label"), tr("Value"), {}});
  largest->setItemDelegateForColumn(Bar, new BarDelegate(this));
  statistics->setObjectName("run.statistics");
  statistics->setContentsMargins(8, 3, 8, 3);
  statistics->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  auto *head = new QWidget;
  auto *row = new QHBoxLayout(head);
  row->setContentsMargins(0, 0, 6, 0);
  row->addWidget(tabs);
  row->addStretch();
  row->addWidget(inColour);
  row->addWidget(controls);
  head->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  stack(this, {head, pages, statistics})->setStretchFactor(pages, 1);

  connect(tabs, &QTabBar::currentChanged, this, &TensorPane::showPage);
  connect(controls, &SliceControls::sliceChanged, this, &TensorPane::showSlice);
  connect(inColour, &QCheckBox::toggled, this, &TensorPane::showSlice);
  connect(largest, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem *item) {
    showElement(summary.largest[largest->indexOfTopLevelItem(item)]);
  });
  connect(&watcher, &QFutureWatcher<Summary>::finished, this, [this] {
    summary = watcher.result();
    summarizing = false;
    showSummary();
  });
}

const SharedTensor &TensorPane::tensor() const { return controls->slice().tensor; }

void TensorPane::setTensor(SharedTensor shown) {
  bool sameShape = shown && tensor() && std::ranges::equal(shown->shape(), tensor()->shape());
  summary = {};
  summarizing = true;
  controls->setTensor(shown);
  if (!sameShape)
    tabs->setCurrentIndex(suitedPage());
  showSummary();
  watcher.setFuture(QtConcurrent::run([shown] {
    if (!shown)
      return Summary();
    TensorStatistics found = statisticsOf(*shown);
    return Summary{found, histogramOf(*shown, found, histogramBins),
                   largestValues(*shown, largestShown)};
  }));
}

TensorPane::Page TensorPane::suitedPage() const {
  constexpr int64_t smallestPicture = 16;
  const TensorSlice &slice = controls->slice();
  if (slice.isEmpty())
    return Values;
  if (elementCount(*slice.tensor) == labels.size())
    return Largest;
  bool isPicture = slice.tensor->shape_size() == 4 &&
                   slice.sizeOf(slice.rowAxis) >= smallestPicture &&
                   slice.sizeOf(slice.columnAxis) >= smallestPicture;
  return isPicture ? Picture : Values;
}

void TensorPane::setLabels(QStringList names) {
  labels = std::move(names);
  tabs->setCurrentIndex(suitedPage());
  showSummary();
}

void TensorPane::showElement(int64_t index) {
  controls->include(index);
  tabs->setCurrentIndex(Values);
  const TensorSlice &slice = controls->slice();
  auto along = [&](int axis) { return axis < 0 ? 0 : static_cast<int>(slice.position[axis]); };
  table->setCurrentIndex(model.index(along(slice.rowAxis), along(slice.columnAxis)));
  table->scrollTo(table->currentIndex(), QAbstractItemView::PositionAtCenter);
}

void TensorPane::showPage() {
  int page = tabs->currentIndex();
  pages->setCurrentIndex(page);
  controls->setVisible(page == Values || page == Picture);
  inColour->setVisible(page == Picture && !controls->slice().isEmpty() &&
                       controls->slice().colourAxis() >= 0);
}

void TensorPane::showSlice() {
  model.setSlice(controls->slice());
  image->setSlice(summarizing ? TensorSlice() : controls->slice(), inColour->isChecked(),
                  summary.statistics.minimum, summary.statistics.maximum);
  showPage();
}

void TensorPane::showSummary() {
  const TensorStatistics &all = summary.statistics;
  image->setSlice(summarizing ? TensorSlice() : controls->slice(), inColour->isChecked(),
                  all.minimum, all.maximum);
  histogram->setCounts(summary.histogram, all.minimum, all.maximum);
  auto number = [&](double value) { return locale().toString(value, 'g', 4); };
  QStringList parts{tr("%L1 values").arg(all.count), tr("%L1 NaN").arg(all.nanCount),
                    tr("%L1 infinite").arg(all.infinityCount)};
  if (all.count > all.nanCount + all.infinityCount)
    parts << tr("%1 to %2").arg(number(all.minimum), number(all.maximum))
          << tr("mean %1 ± %2").arg(number(all.mean), number(all.deviation));
  statistics->setText(summarizing || !tensor() ? QString() : parts.join("  ·  "));
  statistics->setToolTip(statistics->text());

  largest->clear();
  if (summary.largest.empty())
    return;
  const records::Tensor &values = *tensor();
  auto labelled = std::find(values.shape().rbegin(), values.shape().rend(), labels.size());
  auto labelAxis = values.shape().rend() - labelled - 1;
  double floor = std::min(0.0, valueAt(values, summary.largest.back()));
  for (int64_t index : summary.largest) {
    auto *item = new QTreeWidgetItem(largest);
    item->setText(Position, QString::fromStdString(positionText(values, index)));
    if (labelAxis >= 0)
      item->setText(Label, labels[positionOf(values, index)[labelAxis]]);
    item->setText(Value, locale().toString(valueAt(values, index), 'g', 5));
    double share = (valueAt(values, index) - floor) / (all.maximum - floor);
    item->setData(Bar, Qt::UserRole, std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0));
  }
  largest->setColumnHidden(Label, labelAxis < 0);
  for (Column column : {Position, Label, Value}) {
    largest->resizeColumnToContents(column);
    largest->setColumnWidth(column, largest->columnWidth(column) + 16);
  }
}

} // namespace stairwell
