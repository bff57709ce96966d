#pragma once

#include "views/frame/Workbench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace stairwell {

class FrontierPlot;

/// Measures the plans that trade time for memory, and makes one of them the recipe's.
class FrontierPage : public QWidget {
  Q_OBJECT

public:
  explicit FrontierPage(Workbench &workbench);

  void measure();
  void setCurrent(int64_t poolBytes);
  /// An undoable change. Nothing brings the default back.
  void useBudget(std::optional<int64_t> bytes);

private:
  void forget();

  Workbench &workbench;
  Channel channel;
  /// What was measured, which has no budget.
  records::Recipe measured;
  FrontierPlot *plot;
  QLabel *status;
  QPushButton *button;
};

} // namespace stairwell
