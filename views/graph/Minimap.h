#pragma once

#include "views/graph/GraphScene.h"

#include <QPixmap>
#include <QWidget>

namespace stairwell {

/// The whole graph in a strip, with the part in sight framed. Models are tall and thin, so the two
/// axes are scaled apart.
class Minimap : public QWidget {
  Q_OBJECT

public:
  Minimap(const GraphScene &scene, QWidget *parent);

  /// In the scene's coordinates.
  void setSight(const QRectF &area);

Q_SIGNALS:
  void pointChosen(QPointF point);

protected:
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;

private:
  QTransform fromScene() const;
  void drawNodes();

  const GraphScene &scene;
  QRectF sight;
  QPixmap picture;
};

} // namespace stairwell
