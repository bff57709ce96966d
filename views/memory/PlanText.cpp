#include "views/memory/PlanText.h"

#include "views/frame/Theme.h"

#include <QLocale>

#include <bit>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

using records::MemoryPlan;

constexpr int mostListed = 100, longestName = 90;

QString abridged(const std::string &text) {
  QString shown = QString::fromStdString(text);
  if (shown.size() > longestName)
    shown = shown.left(longestName / 2) + u'…' + shown.right(longestName / 2);
  return shown.toHtmlEscaped();
}

QString link(const QString &kind, int64_t target, const QString &html) {
  return u"<a style='text-decoration:none' href='%1:%2'>%3</a>"_s.arg(kind, QString::number(target),
                                                                      html);
}

QString dim(const QString &html) {
  return u"<span style='color:%1'>%2</span>"_s.arg(Theme::colors().dimText.name(), html);
}

QString row(const QString &label, const QString &html) {
  return u"<tr><td style='white-space:nowrap; padding-right:10px'>%1</td><td>%2</td></tr>"_s.arg(
      dim(label.toHtmlEscaped()), html);
}

QString table(const QString &rows) { return "<table cellspacing='1'>" + rows + "</table>"; }

QString heading(const QString &html) {
  return "<p style='margin-top:8px; margin-bottom:2px'><b>" + html + "</b></p>";
}

QString exactly(int64_t count) {
  return PlanText::bytes(count) + (count < 1024 ? "" : dim(u" (%L1)"_s.arg(count)));
}

} // namespace

QString PlanText::bytes(int64_t count) {
  if (count < 1024)
    return tr("%L1 B").arg(count);
  const int64_t unit = int64_t{1} << (std::bit_width(static_cast<uint64_t>(count)) - 1) / 10 * 10;
  return QLocale().formattedDataSize(count, count % unit == 0 ? 0 : count < 10 * unit ? 2 : 1);
}

QString PlanText::strategyName(const std::string &strategy) {
  const std::map<std::string, QString> names = {{"no-reuse", tr("No reuse")},
                                                {"first-fit", tr("First fit")},
                                                {"greedy-by-size", tr("Greedy by size")},
                                                {"search", tr("Search")}};
  return names.contains(strategy) ? names.at(strategy) : tr("One pool");
}

QString PlanText::distanceFromBound() const {
  const int64_t excess = record.pool_bytes() - record.lower_bound_bytes();
  if (excess == 0 || record.lower_bound_bytes() == 0)
    return tr("at the lower bound");
  if (excess < 0)
    return tr("%1 less than is needed").arg(bytes(-excess));
  if (record.pool_bytes() == record.aligned_bound_bytes())
    return tr("at the lower bound but for alignment");
  const double percent = 100.0 * excess / record.lower_bound_bytes();
  return percent < 0.1 ? tr("%1 over the lower bound").arg(bytes(excess))
                       : tr("%L1% over the lower bound").arg(percent, 0, 'f', percent < 100);
}

QString PlanText::headline() const {
  const QString layout =
      record.layout() == MemoryPlan::SEPARATE ? tr("Separate allocations (%L1)").arg(plan.count())
      : record.layout() == MemoryPlan::POOL_EACH ? tr("Separate pools (%L1)").arg(plan.count())
      : record.stage().empty() && !record.steps().empty() ? tr("Whole tensors")
                                                          : strategyName(record.strategy());
  QString text = tr("%1: %2, %3").arg(layout, bytes(record.pool_bytes()), distanceFromBound());
  if (!record.violations().empty())
    text += tr("  ·  faults: %L1").arg(record.violations_size());
  if (!record.outsiders().empty())
    text += tr("  ·  not pooled: %L1").arg(record.outsiders_size());
  return text;
}

QString PlanText::stepLabel(int64_t step) const {
  return step >= 0 && step < record.steps_size()
             ? QString::fromStdString(record.steps(static_cast<int>(step)).label())
             : QString();
}

QString PlanText::bufferLink(int buffer) const {
  return link("buffer", buffer, abridged(plan.buffer(buffer).id()));
}

QString PlanText::stepLink(int64_t step) const {
  const QString label = stepLabel(step), number = tr("step %1").arg(step).replace(' ', "&nbsp;");
  return label.isEmpty() ? link("step", step, number)
                         : link("step", step, abridged(label.toStdString())) + ' ' + dim(number);
}

QString PlanText::stepLinks(const google::protobuf::RepeatedField<int32_t> &steps) const {
  constexpr int most = 6;
  QStringList links;
  for (int i = 0; i < std::min(steps.size(), most); ++i)
    links << stepLink(steps[i]);
  if (steps.size() > most)
    links << dim(tr("and %L1 more").arg(steps.size() - most));
  return links.join("<br>");
}

QString PlanText::reason(MemoryPlan::Outsider::Reason reason) {
  switch (reason) {
  case MemoryPlan::Outsider::SIZE_FROM_DATA:
    return tr("its size depends on data");
  case MemoryPlan::Outsider::LEAVES_ITS_BLOCK:
    return tr("it is passed out of its block");
  case MemoryPlan::Outsider::IN_LOOP_NEST:
    return tr("it is allocated inside a loop nest");
  case MemoryPlan::Outsider::UNUSUAL_TYPE:
    return tr("its type, layout or alignment does not suit a pool");
  default:
    return tr("no pass has put it in the pool");
  }
}

QString PlanText::violationHtml(const MemoryPlan::Violation &violation) const {
  const QString buffer = bufferLink(violation.buffer());
  const QString text = violation.kind() == MemoryPlan::Violation::OVERLAP
                           ? tr("%1 overlaps %2").arg(buffer, bufferLink(violation.other()))
                       : violation.kind() == MemoryPlan::Violation::MISALIGNED
                           ? tr("%1 is misaligned").arg(buffer)
                           : tr("%1 does not fit in its pool").arg(buffer);
  return u"<div style='color:%1'>%2</div>"_s.arg(Theme::colors().error.name(), text);
}

QString PlanText::footprintRows() const {
  const int64_t total = record.pool_bytes() + record.weight_bytes() + record.input_bytes() +
                        record.output_bytes() + record.stack_bytes();
  return row(tr("Compiled weights"), exactly(record.weight_bytes())) +
         row(tr("Inputs"), exactly(record.input_bytes())) +
         row(tr("Outputs"), record.has_output_bytes() ? exactly(record.output_bytes())
                                                      : tr("known only at run time")) +
         row(tr("Stack, each thread"), exactly(record.stack_bytes())) +
         row(tr("In all"), "<b>" + exactly(total) + "</b>");
}

QString PlanText::adviceHtml() const {
  QString html = record.advice().empty() ? QString() : heading(tr("To lower the peak"));
  for (const MemoryPlan::Advice &advice : record.advice()) {
    const QString chain = advice.first_node().empty() ? tr("Bands of height %1").arg(advice.rows())
                                                      : tr("Bands of height %1 from %2 to %3")
                                                            .arg(QString::number(advice.rows()),
                                                                 abridged(advice.first_node()),
                                                                 abridged(advice.last_node()));
    const QString outcome = tr("%1 less, at about %L2 times the time.")
                                .arg(bytes(record.pool_bytes() - advice.budget()))
                                .arg(advice.time_ratio(), 0, 'f', 2);
    html += u"<div style='margin-bottom:4px'>%1: %2 %3</div>"_s.arg(
        link("budget", advice.budget(), tr("Fit in %1").arg(bytes(advice.budget()))), outcome,
        dim(chain));
  }
  return html;
}

QString PlanText::overviewHtml() const {
  QString html;
  for (int i = 0; i < std::min(record.violations_size(), mostListed); ++i)
    html += violationHtml(record.violations(i));

  QString rows = row(tr("Pool"), "<b>" + exactly(record.pool_bytes()) + "</b>");
  if (record.has_budget())
    rows += row(tr("Budget"), exactly(record.budget()));
  if (plan.count() > 0) {
    rows += row(tr("Lower bound"), exactly(record.lower_bound_bytes()));
    if (record.aligned_bound_bytes() != record.lower_bound_bytes())
      rows += row(tr("With alignment"), exactly(record.aligned_bound_bytes()));
    rows += row(tr("Peak"), stepLink(record.peak_step()));
    rows += row(tr("With no reuse"), exactly(record.no_reuse_bytes()));
  }
  if (const int64_t saved = record.no_reuse_bytes() - record.pool_bytes(); saved > 0)
    rows += row(tr("Saved"), tr("%1, or %L2%")
                                 .arg(bytes(saved))
                                 .arg(100.0 * saved / record.no_reuse_bytes(), 0, 'f', 1));
  if (!record.stage().empty())
    rows += footprintRows();
  if (record.has_planning_seconds())
    rows += row(tr("Planned in"), tr("%L1 ms").arg(1000 * record.planning_seconds(), 0, 'f', 1));
  html += table(rows) + adviceHtml();

  if (!record.outsiders().empty())
    html += heading(tr("Allocated apart, on every run"));
  for (int i = 0; i < std::min(record.outsiders_size(), mostListed); ++i) {
    const MemoryPlan::Tensor &tensor = record.outsiders(i).tensor();
    html += u"<div>%1 %2: %3</div>"_s.arg(link("op", tensor.op(), abridged(tensor.name())),
                                          dim(abridged(tensor.type())),
                                          reason(record.outsiders(i).reason()));
  }
  return html;
}

QString PlanText::keeperHtml(int position) const {
  const Plan::Buffer &buffer = plan.buffer(position);
  if (buffer.has_kept_by_loop())
    return tr("the next iteration of %1")
        .arg(link("op", buffer.kept_by_loop().op(), abridged(buffer.kept_by_loop().label())));
  return buffer.lower() < buffer.upper() ? stepLink(buffer.upper() - 1) : tr("nothing");
}

QString PlanText::factsHtml(int position, int mostTensors) const {
  const Plan::Buffer &buffer = plan.buffer(position);
  QString html = "<b>" + abridged(buffer.id()) + "</b>";
  for (const MemoryPlan::Violation &violation : record.violations())
    if (violation.buffer() == position ||
        (violation.kind() == MemoryPlan::Violation::OVERLAP && violation.other() == position))
      html += violationHtml(violation);

  QString rows = row(tr("Size"), exactly(buffer.size()));
  if (record.layout() == MemoryPlan::ONE_POOL)
    rows += row(tr("Offset"), exactly(buffer.offset()));
  rows += row(tr("Alive"), tr("steps [%1, %2)").arg(buffer.lower()).arg(buffer.upper()));
  if (!record.steps().empty())
    rows += row(tr("Kept alive by"), keeperHtml(position));
  for (int i = 0; i < std::min(buffer.tensors_size(), mostTensors); ++i) {
    const MemoryPlan::Tensor &tensor = buffer.tensors(i);
    const QString role = tensor.sharing() == MemoryPlan::Tensor::VIEW       ? tr("Viewed as")
                         : tensor.sharing() == MemoryPlan::Tensor::IN_PLACE ? tr("Taken over by")
                                                                            : tr("Holds");
    rows +=
        "<tr><td colspan='2' style='font-size:3px'>&nbsp;</td></tr>" +
        row(role, link("op", tensor.op(), abridged(tensor.name())) + ' ' + abridged(tensor.type()));
    if (!tensor.writers().empty())
      rows += row(tr("Written by"), stepLinks(tensor.writers()));
    if (!tensor.readers().empty())
      rows += row(tr("Read by"), stepLinks(tensor.readers()));
  }
  if (buffer.tensors_size() > mostTensors)
    rows += row({}, dim(tr("and %L1 more").arg(buffer.tensors_size() - mostTensors)));
  return html + table(rows);
}

QString PlanText::toolTipHtml(int buffer) const {
  return "<div style='white-space:nowrap'>" + factsHtml(buffer, 3) + "</div>";
}

QString PlanText::detailsHtml(int buffer) const {
  QString rows;
  int conflicts = 0;
  for (int other = 0; other < plan.count(); ++other)
    if (plan.conflict(buffer, other) && ++conflicts <= mostListed)
      rows += row(bytes(plan.buffer(other).size()), bufferLink(other));
  return factsHtml(buffer, mostListed) +
         heading(tr("Alive at the same time (%L1)").arg(conflicts)) + table(rows);
}

} // namespace stairwell
