#pragma once

#include "compiler_core/records/Schedules.pb.h"

#include <QWidget>

namespace stairwell {

/// The trials of tuning as they come, and the time of the whole model, over what each began with.
class TrialPlot : public QWidget {
  Q_OBJECT

public:
  TrialPlot();

  void restart(double seconds);
  void add(const records::Trial &trial);
  void add(const records::Tuned &tuned);
  int trialCount() const { return static_cast<int>(trials.size()); }
  QSize minimumSizeHint() const override { return {160, 90}; }

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  double span = 1;
  std::vector<records::Trial> trials;
  std::vector<QPointF> wholeModel;
};

} // namespace stairwell
