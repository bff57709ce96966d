#pragma once

#include <QTreeView>

namespace stairwell {

class OpenPass;
class PipelineModel;

/// Shows a PipelineModel. A rewrite's row has the whole width, and phases run down the left edge.
class PipelineList : public QTreeView {
public:
  PipelineList(PipelineModel &model, const OpenPass &pass);

  /// Call it after the model's update.
  void arrangeColumns();

protected:
  void paintEvent(QPaintEvent *event) override;
  void scrollContentsBy(int dx, int dy) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;

private:
  /// The row whose check box is there; not valid if there is none.
  QModelIndex checkBoxAt(QPoint point) const;
  void paintPhase(QPainter &painter, int row, int top, int bottom) const;
  int phaseWidth() const { return fontMetrics().height(); }

  PipelineModel &steps;
  const OpenPass &pass;
  bool isOnCheckBox = false;
};

} // namespace stairwell
