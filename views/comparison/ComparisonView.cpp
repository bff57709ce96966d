#include "views/comparison/ComparisonView.h"

#include "compiler_core/records/MemoryPlan.pb.h"
#include "compiler_core/records/TensorComparison.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"
#include "views/run/RunSettings.h"

#include <QTreeWidget>

namespace stairwell {
namespace {

constexpr int timedRuns = 10;

/// Edits are told apart by their text, which follows the name.
QStringList passesOf(const records::Opened &opened) {
  QStringList passes;
  for (const records::Step &step : opened.pipeline().steps())
    if (!step.disabled())
      passes << QString::fromStdString(step.has_pass() ? step.pass()
                                                       : "edit\n" + step.edited_text());
  return passes;
}

QString describeDifference(const QStringList &pinned, const QStringList &current) {
  QStringList removed = pinned, changes;
  for (const QString &pass : current)
    if (!removed.removeOne(pass))
      changes << '+' + pass.section('\n', 0, 0);
  for (const QString &pass : removed)
    changes << u'−' + pass.section('\n', 0, 0);
  if (!changes.empty())
    return changes.join(", ");
  return pinned == current ? ComparisonView::tr("the same")
                           : ComparisonView::tr("in another order");
}

std::optional<double> instructionsOf(const std::vector<records::Stage> &stages) {
  if (stages.back().kind() != records::Stage::ASSEMBLY)
    return std::nullopt;
  return stages.back().ops();
}

QString countText(double count) { return QLocale().toString(count, 'f', 0); }

} // namespace

ComparisonView::ComparisonView(Workbench &workbench)
    : View(workbench), poolChannel(workbench.workers, Lane::Background),
      runChannel(workbench.workers, Lane::Run), table(new QTreeWidget),
      placeholder(new Placeholder(this)) {
  setWindowTitle(tr("Compare"));
  compareIr =
      workbench.commands.add(Menu::Pipeline, "pinned.compareIr", tr("Compare IR with Pinned"),
                             tr("Ctrl+Shift+I"), this, [this] { Q_EMIT wantsIrCompared(); });
  runBoth = workbench.commands.add(Menu::Pipeline, "pinned.runBoth", tr("Run Pinned and Current"),
                                   tr("Ctrl+Shift+B"), this, [this] {
                                     this->workbench.withTypingApplied([this] {
                                       Q_EMIT wantsAttention();
                                       follow();
                                       if (!runBoth->isEnabled())
                                         return;
                                       for (Measures &side : measures) {
                                         side.run.reset();
                                         side.runFailure.clear();
                                       }
                                       running = Pinned;
                                       runNext();
                                     });
                                   });
  QToolBar *bar = makeToolBar();
  bar->addActions({runBoth, compareIr});
  stop = bar->addAction(tr("Stop"), this, [this] {
    runChannel.cancel();
    invalidate();
  });

  makeFlat(table);
  table->setHeaderLabels({QString(), tr("Pinned"), tr("Current"), tr("Difference")});
  for (int column = 0; column < 3; ++column)
    table->setColumnWidth(column, (column ? 9 : 14) * fontMetrics().height());
  stack(this, {bar, table});

  runChannel.on<records::RunResult>(
      [this](records::RunResult &result) { measures[running].run = std::move(result); });
  connect(&runChannel, &Channel::failed, this,
          [this](const QString &message) { measures[running].runFailure = message; });
  connect(&runChannel, &Channel::finished, this, [this] {
    if (std::exchange(running, Current) == Pinned)
      runNext();
    invalidate();
  });
  for (auto changed : {&Compilation::pinnedChanged, &Compilation::stateChanged})
    connect(&workbench.compilation, changed, this, &ComparisonView::follow);
  connect(&workbench.compilation, &Compilation::pinnedChanged, this, [this] {
    if (this->workbench.compilation.pinned())
      Q_EMIT wantsAttention();
  });
  follow();
}

void ComparisonView::follow() {
  const Compilation &compilation = workbench.compilation;
  std::array<const records::Stage *, 2> last{};
  if (compilation.pinned() && compilation.state() == Compilation::State::Finished)
    last[Current] = compilation.lastMlirStage();
  if (compilation.pinned())
    last[Pinned] = compilation.pinned()->lastMlirStage();
  for (Which which : {Pinned, Current}) {
    std::string key = last[which] ? last[which]->key() : std::string();
    if (key == measures[which].stage)
      continue;
    measures[which] = {.stage = key};
    poolChannel.drop();
    runChannel.drop();
  }
  compareIr->setEnabled(compilation.pinned().has_value());
  runBoth->setEnabled(last[Pinned] && last[Current]);
  invalidate();
}

void ComparisonView::refresh() {
  if (measures[Pinned].stage.empty())
    return placeholder->showMessage(
        tr("No pipeline is pinned"),
        tr("Pin the pipeline (%1), then change it, to compare their IR, pool, speed and outputs.")
            .arg(workbench.commands.find("pipeline.pin")->shortcut().toString()));
  if (measures[Current].stage.empty())
    return placeholder->showMessage(workbench.compilation.state() == Compilation::State::Running
                                        ? tr("Compiling…")
                                        : tr("The current pipeline did not finish"));
  placeholder->hide();
  fillTable();
  measurePools();
}

void ComparisonView::measurePools() {
  Measures &side = measures[measures[Pinned].poolBytes ? Current : Pinned];
  if (side.poolBytes || poolChannel.isBusy())
    return;
  records::MemoryRequest request;
  request.set_stage(side.stage);
  poolChannel.ask(request, [this, &side](const records::MemoryPlan &plan) {
    side.poolBytes = plan.pool_bytes();
    poolChannel.drop();
    invalidate();
  });
}

void ComparisonView::runNext() {
  records::RunRequest request;
  request.set_stage(measures[running].stage);
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  request.set_runs(timedRuns);
  runChannel.send(request);
  invalidate();
}

void ComparisonView::fillTable() {
  const Compilation &compilation = workbench.compilation;
  const Compilation::Result &pinned = *compilation.pinned();
  stop->setVisible(runChannel.isBusy());
  table->clear();
  QStringList before = passesOf(pinned.opened), after = passesOf(compilation.opened());
  auto *passes =
      new QTreeWidgetItem(table, {tr("Passes"), countText(before.size()), countText(after.size()),
                                  describeDifference(before, after)});
  passes->setToolTip(3, plainToolTip(passes->text(3)));
  addRow(tr("Compile time"), {totalSeconds(pinned.stages), totalSeconds(compilation.stages())},
         durationText);
  addRow(tr("Instructions"), {instructionsOf(pinned.stages), instructionsOf(compilation.stages())},
         countText);
  addRow(tr("Memory pool"), {measures[Pinned].poolBytes, measures[Current].poolBytes},
         [](double bytes) { return QLocale().formattedDataSize(bytes); });
  auto seconds = [](const Measures &side) {
    return side.run ? std::optional(side.run->median_ms() / 1000) : std::nullopt;
  };
  addRow(tr("Run time (median of %1)").arg(timedRuns),
         {seconds(measures[Pinned]), seconds(measures[Current])}, durationText);
  QTreeWidgetItem *runTime = table->topLevelItem(table->topLevelItemCount() - 1);
  if (runChannel.isBusy())
    runTime->setText(1 + running, tr("running…"));
  for (Which which : {Pinned, Current}) {
    if (measures[which].runFailure.isEmpty())
      continue;
    runTime->setText(1 + which, tr("failed"));
    runTime->setText(3, measures[which].runFailure.simplified());
    runTime->setForeground(3, Theme::colors().error);
  }
  addOutputRows();
}

void ComparisonView::addRow(const QString &name, std::array<std::optional<double>, 2> values,
                            const std::function<QString(double)> &format) {
  auto *row = new QTreeWidgetItem(table, {name});
  for (Which which : {Pinned, Current})
    row->setText(1 + which, values[which] ? format(*values[which]) : u"–"_qs);
  if (values[Pinned] > 0 && values[Current])
    row->setText(3, values[Pinned] == values[Current]
                        ? tr("the same")
                        : tr("%L1 times").arg(*values[Current] / *values[Pinned], 0, 'f', 2));
}

void ComparisonView::addOutputRows() {
  if (!measures[Pinned].run || !measures[Current].run)
    return;
  const auto &before = measures[Pinned].run->outputs(), &after = measures[Current].run->outputs();
  const Tolerance tolerance = RunSettings::of(workbench.compilation).tolerance;
  if (before.size() != after.size())
    addRow(tr("Outputs"), {before.size(), after.size()}, countText);
  for (int index = 0; index < std::min(before.size(), after.size()); ++index) {
    TensorComparison comparison = compareTensors(after[index], before[index], tolerance);
    QString verdict =
        !comparison.agrees()
            ? QString::fromStdString(describe(comparison, after[index], before[index]))
        : comparison.largestAbsoluteError == 0
            ? tr("the same")
            : tr("agrees; the largest difference is %L1")
                  .arg(comparison.largestAbsoluteError, 0, 'g', 3);
    auto *row = new QTreeWidgetItem(
        table, {tr("Output %1").arg(QString::fromStdString(after[index].name())), {}, {}, verdict});
    row->setForeground(3, comparison.agrees() ? Theme::colors().success : Theme::colors().error);
  }
}

} // namespace stairwell
