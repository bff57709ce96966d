#include "views/comparison/Summary.h"

#include "compiler_core/records/Timing.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"
#include "views/recipe/TargetDialog.h"

#include <QHeaderView>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

enum Column { Name, A, B, Difference };

/// Edits are told apart by their text, which follows the name.
QStringList passesOf(const records::Opened &opened) {
  QStringList passes;
  for (const records::Step &step : opened.pipeline().steps())
    if (!step.disabled())
      passes << QString::fromStdString(step.has_pass() ? step.pass()
                                                       : "edit\n" + step.edited_text());
  return passes;
}

QString describeDifference(const QStringList &before, const QStringList &after) {
  QStringList removed = before, changes;
  for (const QString &pass : after)
    if (!removed.removeOne(pass))
      changes << '+' + pass.section('\n', 0, 0);
  for (const QString &pass : removed)
    changes << u'−' + pass.section('\n', 0, 0);
  if (!changes.empty())
    return changes.join(", ");
  return before == after ? Summary::tr("the same") : Summary::tr("in another order");
}

std::optional<double> instructionsOf(const Compilation::Result &result) {
  if (result.stages.empty() || result.stages.back().kind() != records::Stage::ASSEMBLY)
    return std::nullopt;
  return result.stages.back().ops();
}

QString countText(double count) { return QLocale().toString(count, 'f', 0); }

QString millisecondsText(double ms) {
  return Summary::tr("%L1 ms").arg(ms, 0, 'f', ms >= 100 ? 0 : ms >= 10 ? 1 : ms >= 1 ? 2 : 3);
}

} // namespace

QString verdictText(const records::Comparison &comparison) {
  const TimeRatio time{comparison.time_ratio(), comparison.spread()};
  if (time.verdict() == TimeRatio::Verdict::WithinNoise)
    return Summary::tr("within noise (± %L1%)").arg(100 * time.spread, 0, 'f', 0);
  if (time.ratio >= 2)
    return Summary::tr("%L1 times slower ± %L2")
        .arg(time.ratio, 0, 'f', 1)
        .arg(time.spread, 0, 'f', 1);
  return (time.ratio < 1 ? Summary::tr("%L1% faster ± %L2") : Summary::tr("%L1% slower ± %L2"))
      .arg(100 * std::abs(time.ratio - 1), 0, 'f', 0)
      .arg(100 * time.spread, 0, 'f', 0);
}

QString describeRecipe(const Compilation &compilation) {
  const records::Recipe &recipe = compilation.recipe();
  QStringList parts{recipe.level() == records::Recipe::O0 ? "-O0" : "-O3"};
  for (const records::Step &step : recipe.pipeline().steps())
    if (step.has_edited_text() != step.disabled())
      parts << (step.disabled() ? u'−' : u'+') + stepTitle(step);
  if (parts.size() == 1 && recipe.has_pipeline() && !recipe.follows_level())
    parts = {Summary::tr("Own pipeline")};
  parts.removeDuplicates();
  return (parts << describeTarget(recipe)).join(u' ').simplified().left(60);
}

Summary::Summary() {
  makeFlat(this);
  setHeaderLabels({QString(), "A", "B", tr("B against A")});
  header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  header()->setSectionResizeMode(Difference, QHeaderView::Stretch);
  header()->setMaximumSectionSize(14 * fontMetrics().height());
}

void Summary::fill(const std::array<Contender, 2> &both, const records::Comparison *turns,
                   Tolerance tolerance) {
  using Figure = std::optional<double>;
  auto ofBoth = [&](auto figure) {
    return std::array<Figure, 2>{figure(both[0]), figure(both[1])};
  };
  clear();
  QTreeWidgetItem *time = addRow(tr("Run time"),
                                 turns ? std::array<Figure, 2>{turns->a_ms(), turns->b_ms()}
                                       : ofBoth([](const Contender &one) {
                                           return one.measures.has_profile()
                                                      ? Figure(one.measures.profile().total_ms())
                                                      : Figure();
                                         }),
                                 millisecondsText);
  // Times that were taken apart say too little.
  time->setText(Difference, turns ? verdictText(*turns) : tr("not timed by turns"));
  QFont bold = font();
  bold.setBold(turns != nullptr);
  time->setFont(Difference, bold);
  time->setForeground(Difference, turns ? Theme::colors().text : Theme::colors().dimText);
  addRow(tr("Memory pool"), ofBoth([](const Contender &one) {
           return one.measures.has_pool_bytes() ? Figure(one.measures.pool_bytes()) : Figure();
         }),
         [](double bytes) { return QLocale().formattedDataSize(bytes); });
  if (both[0].compiled && both[1].compiled) {
    const QStringList before = passesOf(both[0].compiled->opened);
    const QStringList after = passesOf(both[1].compiled->opened);
    addRow(tr("Passes"), {before.size(), after.size()}, countText)
        ->setText(Difference, describeDifference(before, after));
    addRow(tr("Instructions"),
           ofBoth([](const Contender &one) { return instructionsOf(*one.compiled); }), countText);
    addRow(tr("Compile time"),
           ofBoth([](const Contender &one) { return totalSeconds(one.compiled->stages); }),
           durationText)
        ->setText(Difference, {});
  }
  addOutputRows(turns ? turns->a() : both[0].measures, turns ? turns->b() : both[1].measures,
                tolerance);
  for (int row = 0; row < topLevelItemCount(); ++row)
    for (Column column : {Name, Difference})
      topLevelItem(row)->setToolTip(column, plainToolTip(topLevelItem(row)->text(column)));
}

QTreeWidgetItem *Summary::addRow(const QString &name, std::array<std::optional<double>, 2> values,
                                 const std::function<QString(double)> &format) {
  auto *row = new QTreeWidgetItem(this, {name});
  for (int side : {0, 1})
    row->setText(A + side, values[side] ? format(*values[side]) : u"–"_s);
  if (!(values[0] > 0) || !values[1])
    return row;
  const double ratio = *values[1] / *values[0], percent = 100 * std::abs(ratio - 1);
  row->setText(Difference, ratio == 1   ? tr("the same")
                           : ratio >= 2 ? tr("%L1 times as large").arg(ratio, 0, 'f', 1)
                                        : (ratio < 1 ? tr("%L1% smaller") : tr("%L1% larger"))
                                              .arg(percent, 0, 'f', percent < 1 ? 2 : 0));
  return row;
}

void Summary::addOutputRows(const records::Measures &a, const records::Measures &b,
                            Tolerance tolerance) {
  if (a.outputs().empty() || b.outputs().empty())
    return;
  if (a.inputs() != b.inputs()) {
    new QTreeWidgetItem(this, {tr("Outputs"), {}, {}, tr("from different inputs")});
    return;
  }
  if (a.outputs_size() != b.outputs_size())
    addRow(tr("Outputs"), {a.outputs_size(), b.outputs_size()}, countText);
  for (int index = 0; index < std::min(a.outputs_size(), b.outputs_size()); ++index) {
    const records::Tensor &before = a.outputs(index), &after = b.outputs(index);
    const TensorComparison comparison = compareTensors(after, before, tolerance);
    const QString verdict =
        !comparison.agrees() ? QString::fromStdString(describe(comparison, after, before))
        : comparison.largestAbsoluteError == 0
            ? tr("the same")
            : tr("agrees to %L1").arg(comparison.largestAbsoluteError, 0, 'g', 2);
    auto *row = new QTreeWidgetItem(
        this, {tr("Output “%1”").arg(QString::fromStdString(after.name())), {}, {}, verdict});
    row->setForeground(Difference,
                       comparison.agrees() ? Theme::colors().success : Theme::colors().error);
  }
}

} // namespace stairwell
