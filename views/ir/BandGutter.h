#pragma once

#include <QWidget>

namespace stairwell {

class CodePane;

/// The colour of the lines of a band, on both sides.
QColor bandFill(int band);

/// Between two panes that are aligned by lineage, it joins each op to what it became.
class BandGutter : public QWidget {
public:
  explicit BandGutter(const CodePane &pane);

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  const CodePane &pane;
};

} // namespace stairwell
