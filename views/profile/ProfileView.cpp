#include "views/profile/ProfileView.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/SortedTable.h"
#include "views/frame/Theme.h"
#include "views/profile/KernelChoice.h"
#include "views/profile/Timeline.h"
#include "views/run/RunSettings.h"

#include <QHeaderView>
#include <QToolButton>

#include <numeric>

namespace stairwell {
namespace {

using Kernel = records::Profile::Kernel;

} // namespace

ProfileView::ProfileView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Run),
      saveChannel(workbench.workers, Lane::Background),
      picked(workbench.selection, workbench.workers), timeline(new Timeline(result)),
      table(makeTable()), problem(new Banner("profileProblem", Banner::Tone::Fault)),
      summary(makeDimLabel()), totals(makeDimLabel()) {
  setWindowTitle(tr("Profile"));
  auto *body = new QWidget;
  totals->setObjectName("totals");
  totals->setContentsMargins(8, 3, 8, 3);
  totals->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  stack(body, {timeline, table, totals});
  placeholder = cover(body);
  stack(this, {makeControls(), problem, body})->setStretchFactor(body, 1);
  setFocusProxy(table);

  connect(timeline, &Timeline::kernelPicked, this, [this](int kernel) { pick({kernel}); });
  connect(table, &SortedTable::itemPicked, this,
          [this](int item) { pick(groups[item].sides[0].kernels); });
  connect(kernelChoice, &KernelChoice::changed, this, &ProfileView::listKernels);
  connect(&channel, &Channel::activity, summary, &QLabel::setText);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    setProfile(result);
    if (result.runs() == 0)
      placeholder->showMessage(tr("The profile failed"), message);
    else
      problem->showMessage(message);
  });
  connect(&channel, &Channel::finished, this, &ProfileView::updateActions);
  connect(&saveChannel, &Channel::failed, this,
          [this](const QString &message) { problem->showMessage(message); });

  connect(&workbench.compilation, &Compilation::fileChanged, this, [this] { setProfile({}); });
  connect(&workbench.compilation, &Compilation::recipeChanged, this, [this] {
    channel.cancel();
    followRecipe();
  });
  connect(&workbench.experiments, &Experiments::measuresChanged, this, &ProfileView::followRecipe);
  connect(&workbench.compilation, &Compilation::stateChanged, this, &ProfileView::updateActions);
  connect(&picked, &PickInStage::arrived, this, &View::invalidate);
  connect(&workbench.selection, &Selection::pickChanged, this, [this] {
    staysAtTop = false;
    invalidate();
  });
  setProfile({});
}

QToolBar *ProfileView::makeControls() {
  Commands &commands = workbench.commands;
  startAction = commands.add(Menu::Run, "profile.start", tr("Pro&file"), tr("F9"), this,
                             [this] { workbench.withTypingApplied([this] { start(); }); });
  startAction->setToolTip(tr("Time each kernel, on the inputs that Run has"));
  stopAction =
      commands.add(Menu::Run, "profile.stop", tr("Stop Profiling"), tr("Shift+F9"), this, [this] {
        channel.cancel();
        setProfile(result);
      });
  exportAction = commands.add(
      Menu::Run, "profile.export", tr("Export Chrome Trace…"), tr("Ctrl+F9"), this, [this] {
        const QString path =
            chooseSavePath(this, tr("Export Chrome Trace"), {tr("Trace (*.json)")});
        if (!path.isEmpty())
          exportTrace(path);
      });
  startAction->setIcon(Theme::icon("run"));
  stopAction->setIcon(Theme::icon("cancel"));
  exportAction->setIcon(Theme::icon("export"));

  QToolBar *bar = makeToolBar();
  bar->addActions({startAction, stopAction});
  static_cast<QToolButton *>(bar->widgetForAction(startAction))
      ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  summary->setContentsMargins(8, 0, 8, 0);
  summary->setObjectName("summary");
  summary->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  summary->setMinimumWidth(1);
  bar->addWidget(summary);
  kernelChoice = new KernelChoice(workbench, *bar);
  bar->addAction(exportAction);
  return bar;
}

SortedTable *ProfileView::makeTable() {
  using Own = KernelGroup::Side;
  std::vector<SortedTable::Column> columns = KernelChoice::columnsFor(groups);
  auto add = [&](const QString &title, int width, int decimals, auto number) {
    columns.push_back({title, width, [this, decimals, number](int item) {
                         return figure(number(groups[item].sides[0]), decimals);
                       }});
  };
  add(tr("Time (ms)"), 9, 3, [](const Own &own) { return own.ms; });
  add(tr("Share (%)"), 8, 1, [this](const Own &own) { return 100 * own.ms / result.total_ms(); });
  add(tr("GFLOP/s"), 7, 1,
      [](const Own &own) { return own.flops > 0 ? *own.flops / own.ms / 1e6 : NAN; });
  add(tr("Moved (MB)"), 9, 3, [](const Own &own) { return own.bytes.value_or(NAN) / 1e6; });
  add(tr("GB/s"), 6, 1, [](const Own &own) { return own.bytes.value_or(NAN) / own.ms / 1e6; });
  add(tr("Calls"), 5, 0, [](const Own &own) { return own.calls; });
  add(tr("Order"), 4, 0, [](const Own &own) { return own.kernels.front(); });
  auto *list = new SortedTable(std::move(columns));
  list->sortByColumn(3, Qt::DescendingOrder);
  return list;
}

void ProfileView::start() {
  Q_EMIT wantsAttention();
  records::ProfileRequest request;
  *request.mutable_recipe() = workbench.compilation.recipe();
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  channel.ask(request, [this, recipe = request.recipe()](records::Profile &reply) {
    records::Measures found;
    *found.mutable_profile() = std::move(reply);
    workbench.experiments.record(recipe, found);
  });
  if (result.runs() == 0)
    placeholder->showProgress(tr("Profiling…"));
  updateActions();
}

void ProfileView::followRecipe() {
  const records::Measures *known = workbench.experiments.measuresOf(workbench.compilation.recipe());
  const bool wasOutdated = std::exchange(isOutdated, !known || !known->has_profile());
  if (!isOutdated && (wasOutdated || known->profile().total_ms() != result.total_ms()))
    setProfile(known->profile());
  else if (isOutdated && (!wasOutdated || (result.runs() == 0 && !channel.isBusy())))
    setProfile(result);
}

void ProfileView::listKernels() {
  table->setItems({});
  groups = groupKernels(result, kernelChoice->grouping());
  const std::vector<int> listed = kernelChoice->listed(groups);
  table->setItems(listed);
  double ms = 0, calls = 0;
  for (int item : listed) {
    ms += groups[item].sides[0].ms;
    calls += groups[item].sides[0].calls;
  }
  totals->setText(tr("Rows: %L1  ·  calls: %L2  ·  %L3 ms  ·  %L4% of a run")
                      .arg(listed.size())
                      .arg(calls, 0, 'f', 0)
                      .arg(ms, 0, 'f', 3)
                      .arg(100 * ms / result.total_ms(), 0, 'f', 1));
  invalidate();
}

void ProfileView::setProfile(records::Profile profile) {
  table->setItems({});
  result = std::move(profile);
  staysAtTop = true;
  listKernels();
  timeline->reset();
  problem->hide();

  QHash<QString, QList<double>> heat;
  double flops = 0;
  for (const Kernel &kernel : result.kernels()) {
    flops += kernel.flops();
    for (const std::string &node : kernel.nodes())
      heat[QString::fromStdString(node)] << kernel.ms() / kernel.nodes_size();
  }
  Q_EMIT heatChanged(isOutdated ? decltype(heat)() : heat);

  if (result.runs() == 0) {
    summary->clear();
    placeholder->showMessage(tr("No profile yet"), tr("Profile compiles the model with a timer "
                                                      "around each kernel, and runs it."));
  } else {
    QStringList shapes;
    for (const records::TensorSpec &input : result.inputs())
      shapes << QString::fromStdString(
          shapeText({input.shape().data(), input.shape().data() + input.shape_size()}));
    shapes.removeDuplicates();
    summary->setStyleSheet(isOutdated ? "color: " + Theme::colors().warning.name() : QString());
    summary->setText(
        (isOutdated ? tr("Before your change:") + u' ' : QString()) +
        tr("%L1 ms a run, the mean of %L2  ·  %L3 kernels  ·  %L4 GFLOP/s  ·  inputs %5")
            .arg(result.total_ms(), 0, 'f', 3)
            .arg(result.runs())
            .arg(result.kernels_size())
            .arg(flops / result.total_ms() / 1e6, 0, 'f', 1)
            .arg(shapes.mid(0, 4).join(", ")));
    placeholder->hide();
  }
  updateActions();
  invalidate();
}

void ProfileView::updateActions() {
  startAction->setEnabled(!channel.isBusy() && workbench.compilation.lastMlirStage() &&
                          !workbench.compilation.opened().pipeline().steps().empty());
  stopAction->setEnabled(channel.isBusy());
  exportAction->setEnabled(result.runs() > 0);
}

void ProfileView::pick(const std::vector<int> &kernels) {
  pickKernels(workbench, result, kernels, this);
  timeline->selectKernel(kernels.front());
}

void ProfileView::refresh() {
  const int kernel = kernelWithOps(result, picked.opsIn(result.stage()));
  const auto group = std::ranges::find_if(groups, [&](const KernelGroup &each) {
    return std::ranges::binary_search(each.sides[0].kernels, kernel);
  });
  table->selectItem(group == groups.end() ? -1 : static_cast<int>(group - groups.begin()));
  if (staysAtTop)
    table->scrollToTop();
  timeline->selectKernel(kernel);
}

void ProfileView::exportTrace(const QString &path) {
  records::SaveProfileRequest request;
  *request.mutable_profile() = result;
  request.set_file(path.toStdString());
  saveChannel.send(request);
}

} // namespace stairwell
