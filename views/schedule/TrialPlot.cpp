#include "views/schedule/TrialPlot.h"

#include "views/frame/Theme.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace stairwell {

TrialPlot::TrialPlot() { setAccessibleName(tr("Trials")); }

void TrialPlot::restart(double seconds) {
  span = seconds;
  trials.clear();
  wholeModel.clear();
  update();
}

void TrialPlot::add(const records::Trial &trial) {
  trials.push_back(trial);
  update();
}

void TrialPlot::add(const records::Tuned &tuned) {
  wholeModel.push_back(wholeModel.empty() ? QPointF(0, 1)
                                          : QPointF(tuned.seconds(), wholeModel.back().y()));
  wholeModel.emplace_back(tuned.seconds(), tuned.after_ms() / tuned.before_ms());
  update();
}

void TrialPlot::paintEvent(QPaintEvent *) {
  const Colors &colors = Theme::colors();
  QPainter painter(this);
  painter.fillRect(rect(), colors.canvas);
  const double line = fontMetrics().height();
  const QRectF area = QRectF(rect()).adjusted(2.6 * line, line, -line, -1.5 * line);
  const double end = std::max({span, trials.empty() ? 0 : trials.back().seconds(),
                               wholeModel.empty() ? 0 : wholeModel.back().x()});
  auto place = [&](double seconds, double ratio) {
    return QPointF(area.left() + area.width() * seconds / end,
                   area.center().y() - area.height() / 2 * std::clamp(std::log2(ratio), -1.0, 1.0));
  };
  for (double ratio : {0.5, 1.0, 2.0}) {
    painter.setPen(ratio == 1 ? colors.border : colors.grid);
    painter.drawLine(place(0, ratio), place(end, ratio));
    painter.setPen(colors.dimText);
    painter.drawText(QRectF(0, place(0, ratio).y() - line / 2, area.left() - 6, line),
                     Qt::AlignRight | Qt::AlignVCenter, u"%L1×"_s.arg(ratio));
  }
  const QRectF below(area.left(), area.bottom() + 3, area.width(), line);
  painter.drawText(below, Qt::AlignLeft, tr("Trials, and the whole model"));
  painter.drawText(below, Qt::AlignRight, tr("%L1 s").arg(end, 0, 'f', 0));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  for (const records::Trial &trial : trials) {
    const double radius = trial.is_best() ? 3.5 : 2;
    painter.setBrush(trial.is_best() ? colors.accent : faded(colors.dimText, 0.6));
    painter.drawEllipse(place(trial.seconds(), trial.ratio()), radius, radius);
  }
  QPolygonF steps;
  for (QPointF point : wholeModel)
    steps << place(point.x(), point.y());
  painter.setPen(QPen(colors.accent, 2));
  painter.drawPolyline(steps);
}

} // namespace stairwell
