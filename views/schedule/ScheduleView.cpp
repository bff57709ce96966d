#include "views/schedule/ScheduleView.h"

#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/run/RunSettings.h"
#include "views/schedule/NestChart.h"
#include "views/schedule/ScheduleForm.h"
#include "views/schedule/TrialPlot.h"
#include "views/schedule/TuningControls.h"

#include <QComboBox>
#include <QScrollArea>
#include <QSplitter>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

using Kernel = records::Schedules::Kernel;

QScrollArea *scrolling(QWidget *content) {
  auto *area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  return area;
}

} // namespace

ScheduleView::ScheduleView(Workbench &workbench)
    : View(workbench), listChannel(workbench.workers, Lane::Run),
      trialChannel(workbench.workers, Lane::Run), picked(workbench.selection, workbench.workers),
      kernels(new QComboBox), status(makeDimLabel()),
      problem(new Banner("scheduleProblem", Banner::Tone::Fault)), nest(new NestChart),
      form(new ScheduleForm) {
  setWindowTitle(tr("Schedule"));
  kernels->setObjectName("kernels");
  kernels->setAccessibleName(tr("Kernel"));
  kernels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kernels->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  QToolBar *bar = makeToolBar();
  bar->addWidget(kernels);
  timeAction = bar->addAction(tr("Time"), this, [this] { attempt(kernel()->schedule(), false); });
  timeAction->setToolTip(tr("Compile, check and time this kernel alone"));
  timeAction->setEnabled(false);
  resetAction = bar->addAction(tr("Reset"), this, [this] { keep({}); });
  resetAction->setToolTip(tr("Leave this kernel's schedule to the cost model"));
  bar->addSeparator();
  auto *plot = new TrialPlot;
  controls = new TuningControls(workbench, *bar, *plot);
  auto *parts = new QSplitter;
  auto *trials = new QWidget;
  QLabel *progress = makeDimLabel();
  progress->setContentsMargins(8, 3, 8, 3);
  progress->setWordWrap(true);
  stack(trials, {progress, plot})->setStretchFactor(plot, 1);
  for (QWidget *part : std::initializer_list<QWidget *>{scrolling(form), scrolling(nest), trials})
    parts->addWidget(part);
  parts->setSizes({1000, 1800, 1400});
  trials->hide();
  status->setObjectName("trial");
  status->setContentsMargins(8, 3, 8, 3);
  status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto *body = new QWidget;
  stack(body, {parts, status});
  placeholder = cover(body);
  stack(this, {bar, problem, body})->setStretchFactor(body, 1);
  setFocusProxy(kernels);

  connect(kernels, &QComboBox::activated, this, &ScheduleView::pickKernel);
  connect(form, &ScheduleForm::scheduleWanted, this,
          [this](const QString &schedule) { attempt(schedule.toStdString(), true); });
  connect(form, &ScheduleForm::fusionWanted, this, &ScheduleView::setFusion, Qt::QueuedConnection);
  connect(controls, &TuningControls::started, this, [this, trials] {
    if (trialChannel.isBusy())
      status->clear();
    trialChannel.drop();
    trials->show();
    Q_EMIT wantsAttention();
  });
  connect(controls, &TuningControls::said, progress, &QLabel::setText);
  connect(controls, &TuningControls::failed, this,
          [this](const QString &message) { problem->showMessage(message); });
  connect(&trialChannel, &Channel::failed, this, [this](const QString &message) {
    status->clear();
    problem->showMessage(message);
  });
  connect(&listChannel, &Channel::failed, this, [this](const QString &message) {
    setList({});
    placeholder->showMessage(tr("No schedules"), message);
  });
  connect(&workbench.compilation, &Compilation::fileChanged, this, [this, trials] {
    listChannel.drop();
    trialChannel.drop();
    trials->hide();
    timed = {};
    timesKernels = false;
    status->clear();
    setList({});
  });
  connect(&workbench.compilation, &Compilation::recipeChanged, &trialChannel, &Channel::drop);
  for (auto changed : {&Compilation::stagesChanged, &Compilation::stateChanged})
    connect(&workbench.compilation, changed, this, &View::invalidate);
  connect(&workbench.selection, &Selection::pickChanged, this, &View::invalidate);
  connect(&picked, &PickInStage::arrived, this, &View::invalidate);
}

const Kernel *ScheduleView::kernel() const {
  return kernels->currentIndex() < 0 ? nullptr : &all.kernels(kernels->currentIndex());
}

std::string ScheduleView::stageKey() const {
  const int index = workbench.compilation.findStage("choose-schedules");
  return index >= 0 && std::cmp_less(index, workbench.compilation.confirmedStageCount())
             ? workbench.compilation.stages()[index].key()
             : "";
}

void ScheduleView::refresh() {
  const std::string stage = stageKey();
  if (stage.empty() && workbench.compilation.state() != Compilation::State::Running) {
    listedStage.clear();
    setList({});
  } else if (!stage.empty() && std::exchange(listedStage, stage) != stage) {
    records::SchedulesRequest request;
    *request.mutable_recipe() = workbench.compilation.recipe();
    listChannel.ask(request, [this](records::Schedules &found) { setList(std::move(found)); });
    if (all.kernels().empty())
      placeholder->showProgress(tr("Listing the kernels…"));
  } else if (!stage.empty() && !listChannel.isBusy()) {
    followSelection();
  }
}

void ScheduleView::setList(records::Schedules found) {
  const std::string before = kernel() ? kernel()->key() : "";
  kernels->clear();
  all = std::move(found);
  for (const Kernel &each : all.kernels()) {
    kernels->addItem(u"%1%2  [%3]  %4"_s.arg(
        each.part_of().empty() ? u""_s : u"↳ "_s, QString::fromStdString(each.label()),
        QString::fromStdString(each.shapes()), toStringList(each.nodes()).mid(0, 3).join(", ")));
    if (each.key() == before)
      kernels->setCurrentIndex(kernels->count() - 1);
  }
  if (all.kernels().empty())
    placeholder->showMessage(
        tr("No schedules"),
        tr("Kernels get their schedules from the pass choose-schedules, at -O3."));
  else
    placeholder->hide();
  showKernel();
  if (kernel())
    invalidate();
}

void ScheduleView::followSelection() {
  const std::vector<int> &ops = picked.opsIn(listedStage);
  auto isPicked = [&](const Kernel &each) {
    for (int formula = 0; formula < each.ops_size(); ++formula)
      if (auto op = std::ranges::lower_bound(ops, each.ops(formula));
          op != ops.end() && *op <= each.last_ops(formula))
        return true;
    return false;
  };
  if (const auto found = std::ranges::find_if(all.kernels(), isPicked);
      found != all.kernels().end() && !isPicked(*kernel())) {
    kernels->setCurrentIndex(static_cast<int>(found - all.kernels().begin()));
    showKernel();
  }
}

void ScheduleView::showKernel() {
  const Kernel &shown = kernel() ? *kernel() : Kernel::default_instance();
  problem->hide();
  nest->setNest(shown, all);
  form->setKernel(shown, all.steering());
  controls->setSubject(shown.key());
  resetAction->setEnabled(all.steering().schedules().contains(shown.key()));
  timeAction->setEnabled(kernel());
  if (!kernel() || timed == std::pair(shown.key(), shown.schedule()))
    return;
  status->clear();
  if (timesKernels && !controls->isTuning())
    attempt(shown.schedule(), false);
}

void ScheduleView::pickKernel() {
  showKernel();
  workbench.selection.pickOpsOf(listedStage, {kernel()->ops().begin(), kernel()->ops().end()},
                                this);
}

void ScheduleView::attempt(const std::string &schedule, bool isEdit) {
  if (controls->isTuning())
    return problem->showMessage(tr("Stop tuning before you change a schedule."));
  timesKernels = true;
  records::TrialRequest request;
  *request.mutable_recipe() = workbench.compilation.recipe();
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  request.set_key(kernel()->key());
  request.set_schedule(schedule);
  problem->hide();
  status->setText(tr("Compiling, checking and timing this kernel…"));
  trialChannel.ask(request, [this, isEdit](records::Trial &trial) {
    timed = {trial.key(), trial.schedule()};
    status->setText(
        (trial.is_checked_against_default()
             ? tr("%L1 ms alone  ·  %L2 ± %L3 of the default's time  ·  agrees with the "
                  "default schedule within %L4")
             : tr("%L1 ms alone  ·  %L2 ± %L3 of the default's time  ·  agrees with plain "
                  "loops within %L4"))
            .arg(trial.ms(), 0, 'f', trial.ms() < 0.1 ? 4 : 3)
            .arg(trial.ratio(), 0, 'f', 2)
            .arg(trial.spread(), 0, 'f', 2)
            .arg(trial.error(), 0, 'g', 1));
    if (isEdit)
      keep(trial.schedule());
  });
}

void ScheduleView::keep(const std::string &schedule) {
  records::Recipe recipe = workbench.compilation.recipe();
  records::Steering &steering = *recipe.mutable_steering();
  const records::Steering given = std::exchange(steering, all.steering());
  *steering.mutable_schedules() = given.schedules();
  for (const Kernel &part : all.kernels())
    if (part.key() == kernel()->key() || part.part_of() == kernel()->key())
      steering.mutable_schedules()->erase(part.key());
  if (!schedule.empty())
    (*steering.mutable_schedules())[kernel()->key()] = schedule;
  if (steering.schedules().empty() && steering.unfused().empty())
    recipe.clear_steering();
  workbench.compilation.change(recipe, tr("Change Schedule"));
}

void ScheduleView::setFusion(const QString &node, bool isAllowed) {
  records::Recipe recipe = workbench.compilation.recipe();
  auto &unfused = *recipe.mutable_steering()->mutable_unfused();
  if (isAllowed)
    unfused.erase(std::remove(unfused.begin(), unfused.end(), node.toStdString()), unfused.end());
  else
    unfused.Add(node.toStdString());
  if (recipe.steering().schedules().empty() && unfused.empty())
    recipe.clear_steering();
  workbench.selection.pickNode(node, this);
  workbench.compilation.change(recipe, isAllowed ? tr("Allow Fusion") : tr("Forbid Fusion"));
}

} // namespace stairwell
