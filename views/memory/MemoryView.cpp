#include "views/memory/MemoryView.h"

#include "compiler_core/records/BufferFile.h"
#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/SavePath.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/memory/FrontierPage.h"
#include "views/memory/PlanPanel.h"
#include "views/memory/PlanText.h"

#include <QComboBox>
#include <QFileInfo>
#include <QSpinBox>

#include <google/protobuf/util/message_differencer.h>

namespace stairwell {
namespace {

/// Among the strategies to compare with.
constexpr const char *wholeTensors = "whole-tensors";

} // namespace

MemoryView::MemoryView(Workbench &workbench)
    : View(workbench), planChannel(workbench.workers, Lane::Background),
      comparedChannel(workbench.workers, Lane::Background),
      saveChannel(workbench.workers, Lane::Background), frontier(new FrontierPage(workbench)),
      panel(new PlanPanel(frontier, tr("Frontier"))),
      problem(new Banner("memoryProblem", Banner::Tone::Fault)) {
  setWindowTitle(tr("Memory"));
  auto *body = new QWidget;
  stack(body, {panel});
  placeholder = cover(body);
  stack(this, {makeControls(), problem, body})->setStretchFactor(body, 1);
  setFocusProxy(panel);

  connect(&planChannel, &Channel::failed, this, &MemoryView::showProblem);
  connect(&comparedChannel, &Channel::failed, this, &MemoryView::showProblem);
  connect(&saveChannel, &Channel::failed, this,
          [this](const QString &message) { problem->showMessage(message); });
  connect(panel, &PlanPanel::opsPicked, this, [this](const std::vector<int> &ops) {
    if (const std::string &stage = panel->plan().record().stage(); !stage.empty())
      this->workbench.selection.pickOpsOf(stage, ops, this);
  });

  connect(panel, &PlanPanel::budgetPicked, frontier,
          [this](qint64 bytes) { frontier->useBudget(bytes); });

  Selection *selection = &workbench.selection;
  connect(selection, &Selection::stageChanged, this, &View::invalidate);
  connect(&workbench.compilation, &Compilation::stagesChanged, this, &View::invalidate);
  connect(selection, &Selection::opsChanged, this, [this](const QObject *by) {
    pickedHere = by == this;
    followSelection();
  });
  connect(&workbench.focus, &Focus::changed, this, &MemoryView::followSelection);
  connect(selection, &Selection::nodesChanged, this, &MemoryView::followSelection);
  connect(&Theme::instance(), &Theme::changed, panel,
          [this] { panel->select(panel->chartState().selected); });
  connect(&workbench.compilation, &Compilation::fileChanged, this, [this] {
    sizes.clear();
    forgetPlan();
  });
  connect(&workbench.compilation, &Compilation::openedChanged, this, [this] {
    if (isCsvOpen())
      Q_EMIT wantsAttention();
  });
}

QComboBox *MemoryView::makeStrategyBox(const QString &name, const QString &firstChoice) {
  auto *box = new QComboBox;
  box->setObjectName(name);
  box->addItem(firstChoice, QString());
  for (const char *strategy : {"search", "greedy-by-size", "first-fit", "no-reuse"})
    box->addItem(PlanText::strategyName(strategy), QString(strategy));
  connect(box, &QComboBox::currentIndexChanged, this, &View::invalidate);
  return box;
}

QToolBar *MemoryView::makeControls() {
  QToolBar *bar = makeToolBar();
  strategyBox = makeStrategyBox("memoryStrategy", tr("Offsets as given"));
  strategyBox->setToolTip(tr("Shows how a strategy would place these buffers. To compile with it, "
                             "set the option of optimize-memory-pools."));
  comparedBox = makeStrategyBox("comparedStrategy", tr("nothing"));
  comparedBox->insertItem(1, tr("Whole tensors"), QString(wholeTensors));
  comparedBox->setAccessibleName(tr("Strategy to compare with"));
  sizeFields = new QWidget;
  (new QHBoxLayout(sizeFields))->setContentsMargins(10, 0, 0, 0);
  note = makeDimLabel();
  note->setObjectName("memoryNote");
  note->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  note->setContentsMargins(8, 0, 8, 0);
  note->setMinimumWidth(1);
  note->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  QLabel *beside = makeDimLabel(tr("beside"));
  beside->setContentsMargins(6, 0, 6, 0);
  for (QWidget *widget : QWidgetList{strategyBox, beside, comparedBox, sizeFields, note})
    bar->addWidget(widget);

  auto add = [&](const QString &name, const QString &text, const QString &keys, const QString &icon,
                 std::function<void()> run) {
    QAction *action = workbench.commands.add(Menu::Memory, name, text, keys, this, [this, run] {
      Q_EMIT wantsAttention();
      run();
    });
    action->setIcon(Theme::icon(icon));
    action->setEnabled(false);
    bar->addAction(action);
    planActions << action;
  };
  add("memory.peak", tr("Go to the &Peak"), tr("Ctrl+M"), "peak", [this] { panel->showPeak(); });
  add("memory.fit", tr("Show the &Whole Pool"), tr("Ctrl+Shift+M"), "fit",
      [this] { panel->showAll(); });
  add("memory.frontier", tr("Measure the &Frontier"), tr("Ctrl+Alt+P"), "frontier", [this] {
    panel->showLastPage();
    frontier->measure();
  });
  add("memory.export", tr("&Export Memory Plan…"), tr("Ctrl+Alt+M"), "export",
      [this] { askForExport(); });
  return bar;
}

bool MemoryView::isCsvOpen() const { return isBufferFile(workbench.compilation.recipe().file()); }

/// Tensors have no place in memory yet, so their stages show the pool that they end up in.
const records::Stage *MemoryView::stageToShow() const {
  const records::Stage *current = workbench.selection.wholeStage(), *lastPool = nullptr;
  bool hasTensors = false;
  for (const records::Stage &stage : workbench.compilation.stages()) {
    if (!current || stage.index() <= current->index())
      continue;
    hasTensors |= stage.pass() == "convert-onnx-to-krnl" || stage.pass() == "one-shot-bufferize";
    if (stage.pass() == "optimize-memory-pools")
      lastPool = &stage;
  }
  return hasTensors && lastPool ? lastPool : current;
}

void MemoryView::refresh() {
  records::MemoryRequest wanted;
  if (isCsvOpen())
    wanted.set_csv_file(workbench.compilation.recipe().file());
  else if (const records::Stage *stage = stageToShow())
    wanted.set_stage(stage->content());
  else
    return forgetPlan();
  wanted.mutable_sizes()->insert(sizes.begin(), sizes.end());
  wanted.set_strategy(strategyBox->currentData().toString().toStdString());
  const QString compared = comparedBox->currentData().toString();
  if (std::exchange(comparedStrategy, compared) != compared ||
      !google::protobuf::util::MessageDifferencer::Equals(wanted, request)) {
    request = wanted;
    comparedChannel.drop();
    planChannel.ask(request, [this](records::MemoryPlan &plan) { receive(plan); });
    if (panel->plan().count() == 0)
      placeholder->showProgress(tr("Working out the plan…"));
  }
  updateNote();
  followSelection();
}

void MemoryView::receive(records::MemoryPlan &plan) {
  if (comparedStrategy.isEmpty())
    return present(std::move(plan), {});
  records::MemoryRequest second = request;
  if (comparedStrategy != wholeTensors)
    second.set_strategy(comparedStrategy.toStdString());
  else if (request.has_stage())
    second.set_with_whole_tensors(true);
  comparedChannel.ask(
      second, [this, plan](records::MemoryPlan &compared) { present(plan, std::move(compared)); });
}

void MemoryView::present(records::MemoryPlan plan, std::optional<records::MemoryPlan> compared) {
  problem->hide();
  panel->setPlans(std::move(plan), std::move(compared));
  frontier->setCurrent(panel->plan().record().pool_bytes());
  const bool hasBuffers = panel->plan().count() > 0;
  if (hasBuffers || !panel->plan().record().outsiders().empty())
    placeholder->hide();
  else
    placeholder->showMessage(tr("No intermediate buffers at this stage"),
                             tr("They appear once tensors have been lowered to loops."));
  for (QAction *action : planActions)
    action->setEnabled(hasBuffers);
  showSizeFields();
  updateNote();
  followSelection();
}

void MemoryView::forgetPlan() {
  planChannel.drop();
  comparedChannel.drop();
  request.Clear();
  present({}, {});
}

void MemoryView::showProblem(const QString &message) {
  // So that it is asked for again, since its worker may merely have died.
  request.Clear();
  panel->setPlans({}, {});
  for (QAction *action : planActions)
    action->setEnabled(false);
  placeholder->showMessage(tr("There is no plan to show"), message);
  note->clear();
}

void MemoryView::showSizeFields() {
  QStringList names;
  for (const records::MemoryPlan::Size &size : panel->plan().record().sizes())
    names << QString::fromStdString(size.name());
  if (std::exchange(sizeNames, names) == names)
    return;
  qDeleteAll(sizeFields->findChildren<QWidget *>(Qt::FindDirectChildrenOnly));
  for (const records::MemoryPlan::Size &size : panel->plan().record().sizes()) {
    const QString name = QString::fromStdString(size.name());
    auto *field = new QSpinBox;
    field->setObjectName("size:" + name);
    field->setAccessibleName(name);
    field->setToolTip(plainToolTip(name));
    field->setRange(0, 9'999'999);
    field->setValue(static_cast<int>(size.value()));
    field->setKeyboardTracking(false);
    connect(field, &QSpinBox::valueChanged, this, [this, key = size.name()](int value) {
      sizes[key] = value;
      invalidate();
    });
    sizeFields->layout()->addWidget(
        makeDimLabel(fontMetrics().elidedText(name, Qt::ElideMiddle, 160)));
    sizeFields->layout()->addWidget(field);
  }
}

bool MemoryView::showsCurrentStage() const {
  const records::Stage *stage = workbench.selection.stage();
  const std::string &shown = panel->plan().record().stage();
  return stage && (shown == stage->content() || shown == stage->key());
}

void MemoryView::updateNote() {
  const records::MemoryPlan &plan = panel->plan().record();
  note->setText(plan.stage().empty() || showsCurrentStage()
                    ? QString()
                    : tr("The pool after %1").arg(QString::fromStdString(plan.pass())));
}

void MemoryView::followSelection() {
  if (!isInSight())
    return invalidate();
  const records::Focus::InStage *kernel = workbench.focus.in(panel->plan().record().stage());
  panel->narrowTo(
      kernel && !kernel->ops().empty()
          ? panel->plan().usedBy({kernel->ops().data(), static_cast<size_t>(kernel->ops_size())})
          : std::vector<bool>());
  if (pickedHere || isCsvOpen())
    return;
  const Selection &selection = workbench.selection;
  const int buffer = panel->plan().find(showsCurrentStage() ? selection.ops() : std::vector<int>(),
                                        selection.nodes());
  if (buffer != panel->chartState().selected)
    panel->select(buffer);
}

void MemoryView::askForExport() {
  const QString path = chooseSavePath(this, tr("Export Memory Plan"),
                                      {tr("SVG picture (*.svg)"), tr("PNG picture (*.png)"),
                                       tr("Table of buffers (*.csv)"), tr("JSON (*.json)")});
  if (!path.isEmpty())
    exportTo(path);
}

void MemoryView::exportTo(const QString &path) {
  const QString suffix = QFileInfo(path).suffix().toLower();
  QString failure;
  problem->hide();
  if (suffix == "csv" || suffix == "json") {
    records::SaveMemoryPlanRequest save;
    *save.mutable_plan() = panel->plan().record();
    save.set_file(path.toStdString());
    saveChannel.send(save);
  } else {
    failure = suffix == "svg" || suffix == "png"
                  ? savePlanPicture(panel->plan(), path)
                  : tr("its name should end in .svg, .png, .csv or .json");
  }
  if (!failure.isEmpty())
    problem->showMessage(tr("Cannot write %1: %2").arg(path, failure));
}

} // namespace stairwell
