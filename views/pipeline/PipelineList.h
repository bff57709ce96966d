#pragma once

#include <QTreeView>

namespace stairwell {

class OpenPass;

/// Shows a PipelineModel. A rewrite's row has the whole width.
class PipelineList : public QTreeView {
public:
  PipelineList(QAbstractItemModel &model, const OpenPass &pass);

protected:
  void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override;

private:
  const OpenPass &pass;
};

} // namespace stairwell
