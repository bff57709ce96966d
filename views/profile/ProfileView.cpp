#include "views/profile/ProfileView.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/SortedTable.h"
#include "views/frame/Theme.h"
#include "views/profile/Timeline.h"
#include "views/run/RunSettings.h"

#include <QHeaderView>
#include <QToolButton>

#include <numeric>

namespace stairwell {
namespace {

using Kernel = records::Profile::Kernel;

/// Unknown figures sort below all others.
SortedTable::Cell figure(bool isKnown, double number, int decimals) {
  return isKnown ? SortedTable::Cell{QLocale().toString(number, 'f', decimals), number}
                 : SortedTable::Cell{u"–"_qs, -1};
}

} // namespace

ProfileView::ProfileView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Run),
      saveChannel(workbench.workers, Lane::Background),
      picked(workbench.selection, workbench.workers), timeline(new Timeline(result)),
      table(makeTable()), problem(new Banner("profileProblem", Banner::Tone::Fault)),
      summary(makeDimLabel()) {
  setWindowTitle(tr("Profile"));
  auto *body = new QWidget;
  stack(body, {timeline, table});
  placeholder = new Placeholder(body);
  stack(this, {makeControls(), problem, body})->setStretchFactor(body, 1);
  setFocusProxy(table);

  connect(timeline, &Timeline::kernelPicked, this, &ProfileView::pick);
  connect(table, &SortedTable::itemPicked, this, &ProfileView::pick);
  connect(&channel, &Channel::activity, summary, &QLabel::setText);
  connect(&channel, &Channel::failed, this, [this](const QString &message) {
    setProfile({});
    placeholder->showMessage(tr("The profile failed"), message);
  });
  connect(&channel, &Channel::finished, this, &ProfileView::updateActions);
  connect(&saveChannel, &Channel::failed, this,
          [this](const QString &message) { problem->showMessage(message); });

  // Times belong to the code that gave them.
  for (auto change : {&Compilation::fileChanged, &Compilation::recipeChanged})
    connect(&workbench.compilation, change, this, [this] {
      channel.cancel();
      setProfile({});
    });
  connect(&workbench.compilation, &Compilation::stateChanged, this, &ProfileView::updateActions);
  connect(&picked, &PickInStage::arrived, this, &View::invalidate);
  connect(&workbench.selection, &Selection::pickChanged, this, &View::invalidate);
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
  bar->addWidget(summary);
  bar->addWidget(makeStretch());
  bar->addAction(exportAction);
  return bar;
}

SortedTable *ProfileView::makeTable() {
  auto column = [this](const QString &title, int width, auto cell) {
    return SortedTable::Column{title, width,
                               [this, cell](int item) { return cell(result.kernels(item)); }};
  };
  auto *list = new SortedTable(
      {{tr("Order"), 4, [](int item) { return figure(true, item, 0); }},
       column(tr("Kernel"), 0,
              [](const Kernel &k) { return SortedTable::Cell{QString::fromStdString(k.name())}; }),
       column(tr("Nodes"), 0, [](const Kernel &k) { return SortedTable::Cell{labelOf(k)}; }),
       column(tr("Time (ms)"), 10, [](const Kernel &k) { return figure(true, k.ms(), 3); }),
       column(
           tr("Share (%)"), 9,
           [this](const Kernel &k) { return figure(true, 100 * k.ms() / result.total_ms(), 1); }),
       column(tr("GFLOP/s"), 9,
              [](const Kernel &k) {
                return figure(k.flops() > 0 && k.ms() > 0, k.flops() / k.ms() / 1e6, 1);
              }),
       column(tr("Moved (MB)"), 10,
              [](const Kernel &k) { return figure(k.has_bytes(), k.bytes() / 1e6, 3); }),
       column(tr("GB/s"), 8,
              [](const Kernel &k) {
                return figure(k.has_bytes() && k.ms() > 0, k.bytes() / k.ms() / 1e6, 1);
              }),
       column(tr("Calls"), 6, [](const Kernel &k) { return figure(true, k.calls(), 0); })});
  list->sortByColumn(3, Qt::DescendingOrder);
  list->header()->setSectionResizeMode(1, QHeaderView::Interactive);
  list->setColumnWidth(1, 16 * fontMetrics().height());
  return list;
}

void ProfileView::start() {
  Q_EMIT wantsAttention();
  records::ProfileRequest request;
  *request.mutable_recipe() = workbench.compilation.recipe();
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  channel.ask(request, [this](records::Profile &reply) { setProfile(std::move(reply)); });
  if (result.runs() == 0)
    placeholder->showMessage(tr("Profiling…"));
  updateActions();
}

void ProfileView::setProfile(records::Profile profile) {
  table->setItems({});
  result = std::move(profile);
  std::vector<int> all(result.kernels_size());
  std::iota(all.begin(), all.end(), 0);
  table->setItems(std::move(all));
  timeline->reset();
  problem->hide();

  QHash<QString, QList<double>> heat;
  double flops = 0;
  for (const Kernel &kernel : result.kernels()) {
    flops += kernel.flops();
    for (const std::string &node : kernel.nodes())
      heat[QString::fromStdString(node)] << kernel.ms() / kernel.nodes_size();
  }
  Q_EMIT heatChanged(heat);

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
    summary->setText(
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

void ProfileView::pick(int kernel) {
  std::vector<int> ops;
  for (const records::Profile::Ops &range : result.kernels(kernel).ops())
    for (int op = range.first(); op <= range.last(); ++op)
      ops.push_back(op);
  workbench.selection.pickOpsOf(result.stage(), std::move(ops), this);
  table->selectItem(kernel);
  timeline->selectKernel(kernel);
}

/// The slowest of the picked calls and nests or, failing those, of the calls of a picked kernel.
int ProfileView::selectedKernel() {
  const std::vector<int> &ops = picked.opsIn(result.stage());
  int slowest = -1;
  for (int range = 0; range < 2 && slowest < 0; ++range)
    for (int position = 0; position < result.kernels_size(); ++position) {
      const Kernel &kernel = result.kernels(position);
      if (range >= kernel.ops_size())
        continue;
      auto op = std::ranges::lower_bound(ops, kernel.ops(range).first());
      if (op != ops.end() && *op <= kernel.ops(range).last() &&
          (slowest < 0 || kernel.ms() > result.kernels(slowest).ms()))
        slowest = position;
    }
  return slowest;
}

void ProfileView::refresh() {
  const int kernel = selectedKernel();
  table->selectItem(kernel);
  timeline->selectKernel(kernel);
}

void ProfileView::exportTrace(const QString &path) {
  records::SaveProfileRequest request;
  *request.mutable_profile() = result;
  request.set_file(path.toStdString());
  saveChannel.send(request);
}

} // namespace stairwell
