#include "views/pipeline/PipelineList.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/pipeline/PipelineModel.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace stairwell {
namespace {

/// Gives rows some air, keeps their colours when selected, and lines up names that have no box.
class RowDelegate : public QStyledItemDelegate {
public:
  using QStyledItemDelegate::QStyledItemDelegate;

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
        !option->features.testFlag(QStyleOptionViewItem::HasCheckIndicator)) {
      option->features |= QStyleOptionViewItem::HasDecoration;
      option->decorationSize = {option->widget->style()->pixelMetric(QStyle::PM_IndicatorWidth), 1};
    }
  }
};

} // namespace

PipelineList::PipelineList(QAbstractItemModel &model, const OpenPass &pass) : pass(pass) {
  makeFlat(this);
  setRootIsDecorated(true);
  setItemsExpandable(true);
  setExpandsOnDoubleClick(false);
  setIndentation(fontMetrics().height());
  setModel(&model);
  setItemDelegate(new RowDelegate(this));
  setDragDropMode(QAbstractItemView::InternalMove);
  setDragDropOverwriteMode(false);
  setTextElideMode(Qt::ElideMiddle);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  header()->setStretchLastSection(false);
  header()->setResizeContentsPrecision(100);
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(PipelineModel::Pass, QHeaderView::Stretch);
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
      std::max(2 * indentation(),
               gap + fontMetrics().horizontalAdvance(QString::number(pass.listed().back())));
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
