#include "views/pipeline/PipelineList.h"

#include "views/frame/Controls.h"
#include "views/frame/NameShortener.h"
#include "views/frame/Theme.h"
#include "views/pipeline/PipelineModel.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>

namespace stairwell {
namespace {

/// Gives rows some air, keeps their colours when selected, and lines up names that have no box.
class RowDelegate : public ShorteningDelegate {
public:
  using ShorteningDelegate::ShorteningDelegate;

  QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override {
    return {QStyledItemDelegate::sizeHint(option, index).width() + 6,
            option.fontMetrics.height() + 7};
  }

protected:
  void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->state &= ~QStyle::State_HasFocus;
    option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
    if (index.column() == PipelineModel::Pass &&
        !static_cast<const PipelineModel *>(index.model())->isLog() &&
        !option->features.testFlag(QStyleOptionViewItem::HasCheckIndicator)) {
      option->features |= QStyleOptionViewItem::HasDecoration;
      option->decorationSize = {option->widget->style()->pixelMetric(QStyle::PM_IndicatorWidth), 1};
    }
  }
};

} // namespace

PipelineList::PipelineList(PipelineModel &model, const OpenPass &pass) : steps(model), pass(pass) {
  makeFlat(this);
  setRootIsDecorated(true);
  setItemsExpandable(true);
  setExpandsOnDoubleClick(false);
  setIndentation(fontMetrics().height());
  setModel(&model);
  setItemDelegate(new RowDelegate(this));
  setDragDropMode(QAbstractItemView::InternalMove);
  setDragDropOverwriteMode(false);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  header()->setStretchLastSection(false);
  header()->setResizeContentsPrecision(100);
  header()->setMinimumSectionSize(1);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(PipelineModel::Pass, QHeaderView::Stretch);
  header()->setSectionResizeMode(PipelineModel::Number, QHeaderView::Fixed);
  header()->moveSection(PipelineModel::Number, 0);
  connect(&model, &QAbstractItemModel::dataChanged, viewport(), qOverload<>(&QWidget::update));
}

void PipelineList::arrangeColumns() {
  const auto &rows = steps.rows();
  const bool hasScopes = std::ranges::any_of(rows, [](auto &row) { return !row.scope.isEmpty(); });
  if (rootIsDecorated() == steps.isLog())
    setRootIsDecorated(!steps.isLog());
  setColumnHidden(PipelineModel::Time, steps.isLog());
  setColumnHidden(PipelineModel::Ops, steps.isLog() && !hasScopes);
  if (const auto mode = steps.isLog() ? QHeaderView::Interactive : QHeaderView::ResizeToContents;
      mode != header()->sectionResizeMode(PipelineModel::Ops))
    header()->setSectionResizeMode(PipelineModel::Ops, mode);
  if (steps.isLog() && hasScopes && columnWidth(PipelineModel::Ops) < 6 * phaseWidth())
    setColumnWidth(PipelineModel::Ops, 6 * phaseWidth());
  setColumnWidth(PipelineModel::Number, phaseWidth() + 8 +
                                            fontMetrics().horizontalAdvance(QString::number(
                                                std::max<size_t>(rows.size(), 10))));
}

void PipelineList::paintEvent(QPaintEvent *event) {
  QTreeView::paintEvent(event);
  QPainter painter(viewport());
  auto rowOf = [](const QModelIndex &index) {
    return (index.parent().isValid() ? index.parent() : index).row();
  };
  for (QModelIndex index = indexAt({1, 0});
       index.isValid() && visualRect(index).top() < viewport()->height();) {
    const int row = rowOf(index), top = visualRect(index).top();
    int bottom = top;
    for (; index.isValid() && bottom < viewport()->height() &&
           steps.rows()[rowOf(index)].phase == steps.rows()[row].phase;
         index = indexBelow(index))
      bottom += rowHeight(index);
    paintPhase(painter, row, std::max(top, 0), std::min(bottom, viewport()->height()));
  }
}

void PipelineList::paintPhase(QPainter &painter, int row, int top, int bottom) const {
  const auto &rows = steps.rows();
  const QString &phase = rows[row].phase;
  if (phase.isEmpty())
    return;
  unsigned number = 0;
  for (int earlier = 1; earlier <= row; ++earlier)
    number += rows[earlier].phase != rows[earlier - 1].phase;
  const QRect band(0, top, phaseWidth(), bottom - top - 1);
  painter.fillRect(band, Theme::categoryFill(number));
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.88);
  if (QFontMetrics(small).horizontalAdvance(phase) > band.height())
    return;
  painter.save();
  painter.setFont(small);
  painter.setPen(Theme::colors().text);
  painter.translate(band.bottomLeft());
  painter.rotate(-90);
  painter.drawText(QRect({}, band.size().transposed()), Qt::AlignCenter, phase);
  painter.restore();
}

// A phase's name stays in the middle of what is in sight of it.
void PipelineList::scrollContentsBy(int dx, int dy) {
  QTreeView::scrollContentsBy(dx, dy);
  viewport()->update();
}

QModelIndex PipelineList::checkBoxAt(QPoint point) const {
  const QModelIndex index = indexAt(point);
  const int fromEdge = point.x() - visualRect(index).left();
  const bool isOnBox = index.column() == PipelineModel::Pass &&
                       index.flags().testFlag(Qt::ItemIsUserCheckable) && fromEdge >= 0 &&
                       fromEdge <= style()->pixelMetric(QStyle::PM_IndicatorWidth) + 6;
  return isOnBox ? index : QModelIndex();
}

// Switching a pass must not make it the current row, which would leave the stage on show.
void PipelineList::mousePressEvent(QMouseEvent *event) {
  const QModelIndex index = checkBoxAt(event->pos());
  isOnCheckBox = index.isValid() && event->button() == Qt::LeftButton;
  if (isOnCheckBox)
    steps.setData(index, {}, Qt::CheckStateRole);
  else
    QTreeView::mousePressEvent(event);
}

void PipelineList::mouseMoveEvent(QMouseEvent *event) {
  if (!isOnCheckBox)
    QTreeView::mouseMoveEvent(event);
}

void PipelineList::mouseReleaseEvent(QMouseEvent *event) {
  if (!std::exchange(isOnCheckBox, false))
    QTreeView::mouseReleaseEvent(event);
}

void PipelineList::mouseDoubleClickEvent(QMouseEvent *event) {
  if (checkBoxAt(event->pos()).isValid())
    mousePressEvent(event);
  else
    QTreeView::mouseDoubleClickEvent(event);
}

void PipelineList::drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                           const QModelIndex &index) const {
  if (!index.parent().isValid())
    return QTreeView::drawRow(painter, option, index);
  const Colors &colors = Theme::colors();
  QRect row(0, option.rect.y(), viewport()->width(), option.rect.height());
  painter->fillRect(row,
                    selectionModel()->isSelected(index) ? palette().highlight() : colors.panel);

  int rewrite = pass.listed()[index.row()], gap = fontMetrics().averageCharWidth();
  int numberWidth =
      phaseWidth() + std::max(3 * indentation(), gap + fontMetrics().horizontalAdvance(
                                                           QString::number(pass.listed().back())));
  auto write = [&](QRect area, const QColor &color, Qt::Alignment side, const QString &text) {
    painter->setPen(color);
    painter->drawText(area, side | Qt::AlignVCenter,
                      fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
  };
  write({0, row.y(), numberWidth, row.height()}, colors.dimText, Qt::AlignRight,
        QString::number(rewrite));
  QRect rest = row.adjusted(numberWidth + gap, 0, -gap, 0);
  QString pattern = pass.patternOf(rewrite), root = pass.rootOf(rewrite);
  int rootWidth =
      std::min(fontMetrics().horizontalAdvance(root) + 1,
               std::max(rest.width() * 2 / 5,
                        rest.width() - gap - fontMetrics().horizontalAdvance(pattern) - 1));
  write(rest.adjusted(0, 0, -rootWidth - gap, 0), colors.text, Qt::AlignLeft, pattern);
  write(rest.adjusted(rest.width() - rootWidth, 0, 0, 0), colors.dimText, Qt::AlignRight, root);
}

} // namespace stairwell
