#include "views/comparison/ComparisonView.h"

#include "compiler_core/records/MemoryPlan.pb.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/pipeline/Steps.h"
#include "views/profile/KernelChoice.h"
#include "views/run/RunSettings.h"

#include <QComboBox>
#include <QSplitter>
#include <google/protobuf/util/message_differencer.h>

using namespace Qt::StringLiterals;

namespace stairwell {

using google::protobuf::util::MessageDifferencer;

ComparisonView::ComparisonView(Workbench &workbench)
    : View(workbench), compileChannel(workbench.workers, Lane::Background),
      poolChannel(workbench.workers, Lane::Background), runChannel(workbench.workers, Lane::Run),
      status(makeDimLabel()), problem(new Banner("comparisonProblem", Banner::Tone::Fault)),
      summary(new Summary), table(makeTable()), noKernels(new Placeholder(table)) {
  setWindowTitle(tr("Compare"));
  auto *splitter = new QSplitter;
  auto *kernels = new QWidget;
  status->setContentsMargins(8, 3, 8, 3);
  status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  stack(kernels, {table, status});
  splitter->addWidget(summary);
  splitter->addWidget(kernels);
  splitter->setSizes({3500, 6500});
  stack(this, {makeControls(), problem, splitter})->setStretchFactor(splitter, 1);
  placeholder = cover(this);
  setFocusProxy(table);

  compileChannel.on<records::Opened>([this](auto &opened) { arriving.opened = std::move(opened); });
  compileChannel.on<records::Stage>([this](auto &stage) { arriving.stages.push_back(stage); });
  connect(&compileChannel, &Channel::finished, this, [this] {
    both[arrivingSide].compiled = std::move(arriving);
    follow();
  });
  for (Channel *channel : {&compileChannel, &runChannel})
    connect(channel, &Channel::failed, this,
            [this](const QString &message) { problem->showMessage(message); });
  connect(&runChannel, &Channel::activity, status, &QLabel::setText);
  connect(&runChannel, &Channel::finished, this, &ComparisonView::follow);
  connect(kernelChoice, &KernelChoice::changed, this, &View::invalidate);
  connect(table, &SortedTable::itemPicked, this, [this](int item) {
    const int side = groups[item].sides[1].kernels.empty() ? 0 : 1;
    pickKernels(this->workbench, both[side].measures.profile(), groups[item].sides[side].kernels,
                this);
  });
  connect(&workbench.compilation, &Compilation::fileChanged, this, [this] {
    both = {};
    stageOfPool.clear();
  });
  connect(&workbench.compilation, &Compilation::stateChanged, this, &ComparisonView::follow);
  connect(&workbench.experiments, &Experiments::measuresChanged, this, &ComparisonView::follow);
  connect(&workbench.experiments, &Experiments::variantsChanged, this,
          &ComparisonView::listVariants);
  listVariants();
}

SortedTable *ComparisonView::makeTable() {
  std::vector<SortedTable::Column> columns = KernelChoice::columnsFor(groups);
  for (int side : {0, 1})
    columns.push_back({side == 0 ? tr("A (ms)") : tr("B (ms)"), 7, [this, side](int item) {
                         const KernelGroup::Side &own = groups[item].sides[side];
                         return figure(own.kernels.empty() ? NAN : own.ms, 3);
                       }});
  columns.push_back({tr("Change"), 7, [this](int item) {
                       const double change = groups[item].sides[1].ms - groups[item].sides[0].ms;
                       return SortedTable::Cell{(change < 0 ? u'−' : u'+') +
                                                    figure(std::abs(change), 3).text,
                                                std::abs(change)};
                     }});
  columns.push_back({tr("Calls"), 7, [this](int item) {
                       const auto &[a, b] = groups[item].sides;
                       return SortedTable::Cell{a.calls == b.calls
                                                    ? figure(a.calls, 0).text
                                                    : figure(a.calls, 0).text + u" → "_s +
                                                          figure(b.calls, 0).text,
                                                b.calls};
                     }});
  auto *list = new SortedTable(std::move(columns));
  list->sortByColumn(5, Qt::DescendingOrder);
  return list;
}

void ComparisonView::follow() {
  Compilation &compilation = workbench.compilation;
  const std::vector<records::Variant> &variants = workbench.experiments.variants();
  const bool isCompiled = compilation.state() != Compilation::State::Running;
  for (int side : {0, 1}) {
    const int position = choices[side]->currentIndex();
    const records::Recipe &recipe = position >= 0 && position < std::ssize(variants)
                                        ? variants[position].recipe()
                                        : compilation.recipe();
    if (!MessageDifferencer::Equals(recipe, both[side].recipe)) {
      both[side] = {.recipe = recipe};
      turns.reset();
      compileChannel.drop();
      problem->hide();
    }
    if (isCompiled && MessageDifferencer::Equals(recipe, compilation.recipe()))
      both[side].compiled = compilation.result();
  }
  const bool canPin = !variants.empty() && both[0].compiled && !both[0].compiled->stages.empty();
  compilation.setPinned(canPin ? both[0].compiled : std::nullopt);
  if (canPin && std::exchange(comparesIrOnceCompiled, false))
    Q_EMIT wantsIrCompared();
  keep->setEnabled(isCompiled && canChangePipeline(compilation));
  for (QAction *action : needVariants)
    action->setEnabled(!variants.empty());
  runBoth->setEnabled(!variants.empty() && isCompiled);
  stop->setVisible(runChannel.isBusy());
  invalidate();
}

void ComparisonView::refresh() {
  if (workbench.experiments.variants().empty())
    return placeholder->showMessage(
        tr("No variant is kept"),
        tr("Keep the pipeline (%1), then change it, to compare their speed, kernels, pool and "
           "outputs.")
            .arg(keep->shortcut().toString()));
  placeholder->hide();
  table->setItems({});
  for (Contender &one : both)
    if (const records::Measures *known = workbench.experiments.measuresOf(one.recipe))
      one.measures = *known;
  summary->fill(both, turns ? &*turns : nullptr, RunSettings::of(workbench.compilation).tolerance);
  showKernels();
  compileNext();
  measurePool();
}

void ComparisonView::showKernels() {
  const bool hasBoth = both[0].measures.has_profile() && both[1].measures.has_profile();
  groups = hasBoth ? matchKernels(both[0].measures.profile(), both[1].measures.profile(),
                                  kernelChoice->grouping())
                   : std::vector<KernelGroup>();
  const std::vector<int> listed = kernelChoice->listed(groups);
  table->setItems(listed);
  std::array<double, 2> ms{};
  for (int item : listed)
    for (int side : {0, 1})
      ms[side] += groups[item].sides[side].ms;
  if (!runChannel.isBusy())
    status->setText(hasBoth ? tr("Rows: %L1  ·  A: %L2 ms  ·  B: %L3 ms")
                                  .arg(listed.size())
                                  .arg(ms[0], 0, 'f', 3)
                                  .arg(ms[1], 0, 'f', 3)
                            : QString());
  if (hasBoth)
    noKernels->hide();
  else
    noKernels->showMessage(runChannel.isBusy() ? tr("Timing…") : tr("Not timed yet"),
                           tr("Time by Turns (%1) sets their kernels side by side.")
                               .arg(runBoth->shortcut().toString()));
}

/// Stages that were made before come from the store at once.
void ComparisonView::compileNext() {
  const int side = both[0].compiled ? 1 : 0;
  if (both[side].compiled || compileChannel.isBusy() ||
      workbench.compilation.state() == Compilation::State::Running)
    return;
  arrivingSide = side;
  arriving = {.recipe = both[side].recipe};
  records::CompileRequest request;
  *request.mutable_recipe() = arriving.recipe;
  compileChannel.send(request);
}

/// Unless it depends on the inputs, the pool needs no run.
void ComparisonView::measurePool() {
  const Contender &one = both[both[0].measures.has_pool_bytes() ? 1 : 0];
  const records::Stage *last = one.compiled ? one.compiled->lastMlirStage() : nullptr;
  if (!last || one.measures.has_pool_bytes() ||
      std::exchange(stageOfPool, last->key()) == last->key())
    return;
  records::MemoryRequest request;
  request.set_stage(last->key());
  poolChannel.ask(request, [this, recipe = one.recipe](const records::MemoryPlan &plan) {
    records::Measures found;
    found.set_pool_bytes(plan.pool_bytes());
    if (plan.sizes().empty())
      workbench.experiments.record(recipe, found);
  });
}

records::MeasureRequest ComparisonView::requestFor(const records::Recipe &recipe) const {
  records::MeasureRequest request;
  *request.mutable_recipe() = recipe;
  *request.mutable_inputs() = RunSettings::of(workbench.compilation).inputs;
  return request;
}

void ComparisonView::timeByTurns() {
  Q_EMIT wantsAttention();
  follow();
  problem->hide();
  records::CompareRequest request;
  *request.mutable_a() = requestFor(both[0].recipe);
  *request.mutable_b() = requestFor(both[1].recipe);
  runChannel.ask(request, [this, request](records::Comparison &result) {
    workbench.experiments.record(request.a().recipe(), result.a());
    workbench.experiments.record(request.b().recipe(), result.b());
    if (MessageDifferencer::Equals(request.a().recipe(), both[0].recipe) &&
        MessageDifferencer::Equals(request.b().recipe(), both[1].recipe))
      turns = std::move(result);
  });
  follow();
}

} // namespace stairwell
