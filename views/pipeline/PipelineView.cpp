#include "views/pipeline/PipelineView.h"

#include "views/frame/Chooser.h"
#include "views/frame/Controls.h"
#include "views/frame/Theme.h"
#include "views/pipeline/PipelineList.h"
#include "views/pipeline/PipelineTextDialog.h"
#include "views/pipeline/RewriteBar.h"
#include "views/pipeline/Steps.h"

#include <QScopedValueRollback>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace stairwell {

namespace {

constexpr const char *hidesIdleSetting = "pipeline/hidesIdle";

} // namespace

PipelineView::PipelineView(Workbench &workbench)
    : View(workbench), pass(workbench), library(workbench), list(new PipelineList(model, pass)) {
  setWindowTitle(tr("Pipeline"));
  addSteppingCommands();
  auto *rewriteBar = new RewriteBar(pass, workbench.selection, workbench.commands);
  addChangingCommands();
  watchOpenPass();

  QToolBar *bar = makeToolBar();
  for (const char *name : {"add", "remove", "moveUp", "moveDown", "options"})
    bar->addAction(workbench.commands.find(u"pipeline."_s + name));
  list->addAction(workbench.commands.find("pipeline.toggle"));
  list->addActions(bar->actions());
  bar->addWidget(makeStretch());
  bar->addAction(hidesIdle);
  stack(this, {list, rewriteBar, bar});
  setFocusProxy(list);

  connect(list->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          &PipelineView::chooseRow);
  connect(list, &QTreeView::doubleClicked, this, [&workbench](const QModelIndex &index) {
    if (!index.parent().isValid())
      workbench.commands.find("pipeline.options")->trigger();
  });
  connect(&model, &PipelineModel::stepToggled, this, &PipelineView::toggleStep);
  connect(&model, &PipelineModel::stepDragged, this, &PipelineView::moveStep);
  auto follow = [this] {
    updateCommands();
    invalidate();
  };
  for (auto changed : {&Compilation::openedChanged, &Compilation::stagesChanged,
                       &Compilation::stateChanged, &Compilation::verdictsChanged})
    connect(&workbench.compilation, changed, this, follow);
  connect(&workbench.selection, &Selection::stageChanged, this, follow);
  connect(&workbench.focus, &Focus::changed, this, follow);
  connect(&workbench.compilation, &Compilation::fileChanged, this, [this] { held = {}; });
  updateCommands();
}

void PipelineView::watchOpenPass() {
  connect(list, &QTreeView::expanded, this, [this](const QModelIndex &index) {
    if (!isUpdating && !index.parent().isValid())
      pass.open(model.rows()[index.row()].stage);
  });
  connect(list, &QTreeView::collapsed, this, [this](const QModelIndex &index) {
    if (!isUpdating && index == model.openIndex())
      pass.close();
  });
  connect(&pass, &OpenPass::changed, this, &View::invalidate);
}

void PipelineView::addSteppingCommands() {
  Commands &commands = workbench.commands;
  auto add = [&](const char *name, const QString &text, const QString &keys, auto run) {
    return commands.add(Menu::Go, name, text, keys, this, run);
  };
  add("stage.previous", tr("&Previous Stage"), tr("Alt+Up"), [this] {
    step(-1, false);
  })->setIcon(Theme::icon("step-back"));
  add("stage.next", tr("&Next Stage"), tr("Alt+Down"), [this] {
    step(1, false);
  })->setIcon(Theme::icon("step-forward"));
  add("stage.previousChanged", tr("Previous Stage That Changed"), tr("Alt+PgUp"),
      [this] { step(-1, true); });
  add("stage.nextChanged", tr("Next Stage That Changed"), tr("Alt+PgDown"),
      [this] { step(1, true); });
  add("stage.first", tr("First Stage"), tr("Alt+Home"),
      [this] { workbench.selection.setStage(0); });
  add("stage.last", tr("Last Stage"), tr("Alt+End"),
      [this] { workbench.selection.setStage(std::ssize(workbench.compilation.stages()) - 1); });
  add("stage.choose", tr("Go to &Stage…"), tr("Ctrl+P"), [this] { chooseStage(); });
}

void PipelineView::addChangingCommands() {
  Commands &commands = workbench.commands;
  auto add = [&](const char *name, const QString &text, const QString &keys, const QString &icon,
                 auto run) {
    QAction *action = commands.add(Menu::Pipeline, u"pipeline."_s + name, text, keys, this, run);
    if (!icon.isEmpty())
      action->setIcon(Theme::icon(icon));
    return action;
  };
  add("toggle", tr("Switch Pass Off or On"), tr("Ctrl+/"), {},
      [this] { toggleStep(currentStep()); });
  add("add", tr("&Add Pass…"), tr("Ctrl+N"), "add",
      [this] { library.whenLoaded([this] { addPass(); }); });
  add("remove", tr("&Remove Pass"), tr("Ctrl+Shift+K"), "remove",
      [this] { removeStep(currentStep()); });
  add("moveUp", tr("Move Pass Up"), tr("Ctrl+Shift+Up"), "move-up",
      [this] { moveStep(currentStep(), currentStep() - 1); });
  add("moveDown", tr("Move Pass Down"), tr("Ctrl+Shift+Down"), "move-down",
      [this] { moveStep(currentStep(), currentStep() + 1); });
  add("options", tr("Pass &Options…"), tr("Ctrl+I"), "options",
      [this] { library.whenLoaded([this] { editOptions(); }); });
  add("text", tr("Edit Pipeline as &Text…"), tr("Ctrl+Shift+T"), {}, [this] { editAsText(); });
  hidesIdle = add("hideIdle", tr("&Hide Idle Passes"), tr("Ctrl+Shift+H"), "fold", [this] {
    QSettings().setValue(hidesIdleSetting, hidesIdle->isChecked());
    invalidate();
  });
  hidesIdle->setCheckable(true);
  hidesIdle->setChecked(QSettings().value(hidesIdleSetting).toBool());
}

void PipelineView::updateCommands() {
  const Compilation &compilation = workbench.compilation;
  auto enable = [&](std::initializer_list<const char *> names, bool isEnabled) {
    for (const char *name : names)
      workbench.commands.find(name)->setEnabled(isEnabled);
  };
  int index = workbench.selection.stageIndex(), position = currentStep();
  const records::Pipeline &pipeline = compilation.opened().pipeline();
  enable({"stage.previous", "stage.previousChanged", "stage.first"}, index > 0);
  enable({"stage.next", "stage.nextChanged", "stage.last"},
         index + 1 < std::ssize(compilation.stages()));
  enable({"stage.choose"}, index >= 0);
  enable({"pipeline.add", "pipeline.text"}, canChangePipeline(compilation));
  enable({"pipeline.toggle", "pipeline.remove"}, position >= 0);
  enable({"pipeline.options"}, position >= 0 && !pipeline.steps(position).pass().empty());
  enable({"pipeline.moveUp"}, position > 0);
  enable({"pipeline.moveDown"}, position >= 0 && position + 1 < pipeline.steps_size());
}

void PipelineView::refresh() {
  QScopedValueRollback updating(isUpdating, true);
  model.update(workbench.compilation);
  int position = currentStep();
  auto row = position >= 0 ? std::ranges::find(model.rows(), position, &PipelineModel::Row::step)
                           : std::ranges::find(model.rows(), workbench.selection.stageIndex(),
                                               &PipelineModel::Row::stage);
  list->arrangeColumns();
  for (int each = 0; each < model.rowCount(); ++each) {
    list->setExpanded(model.index(each, 0), each == model.openIndex().row());
    const int stage = model.rows()[each].stage;
    const bool isHidden = each != row - model.rows().begin() && stage >= 0 &&
                          !isListed(workbench.compilation.stages()[stage]);
    if (isHidden != list->isRowHidden(each, {}))
      list->setRowHidden(each, {}, isHidden);
  }
  QModelIndex wanted = model.index(row - model.rows().begin(), 0);
  if (const auto &rewrite = workbench.selection.rewrite(); rewrite && wanted == model.openIndex())
    if (auto listed = std::ranges::find(pass.listed(), rewrite->number);
        listed != pass.listed().end())
      wanted = model.index(listed - pass.listed().begin(), 0, wanted);
  if (wanted != list->currentIndex().siblingAtColumn(0))
    list->setCurrentIndex(wanted);
}

bool PipelineView::isListed(const records::Stage &stage) const {
  return workbench.focus.isTouchedBy(stage) &&
         (stage.changed() || stage.index() == 0 || !hidesIdle->isChecked());
}

void PipelineView::step(int direction, bool skipsUnchanged) {
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  int index = workbench.selection.stageIndex() + direction;
  while (index > 0 && index < std::ssize(stages) &&
         (!isListed(stages[index]) || (skipsUnchanged && !stages[index].changed())))
    index += direction;
  held = {};
  if (index < std::ssize(stages))
    workbench.selection.setStage(index);
}

void PipelineView::chooseStage() {
  std::vector<Chooser::Choice> choices;
  for (const records::Stage &stage : workbench.compilation.stages())
    choices.push_back({stageTitle(stage),
                       QString::fromStdString((stage.phase().empty() ? "" : stage.phase() + ": ") +
                                              stage.summary() + ' ' + stage.options())});
  new Chooser(this, tr("Go to stage"), choices,
              [this](int index) { workbench.selection.setStage(index); });
}

void PipelineView::chooseRow(const QModelIndex &chosen) {
  if (isUpdating || model.isRemovingRewrites() || !chosen.isValid())
    return;
  const int row = chosen.row();
  if (chosen.parent().isValid()) {
    held = {};
    return pass.goTo(pass.listed()[row]);
  }
  int index = 0;
  for (int before = 0; before <= row; ++before)
    index = std::max(index, model.rows()[before].stage);
  held = {model.rows()[row].stage < 0 ? model.rows()[row].step : -1, index};
  workbench.selection.setStage(index);
  updateCommands();
}

int PipelineView::currentStep() const {
  const Compilation &compilation = workbench.compilation;
  const records::Stage *stage = workbench.selection.stage();
  if (!stage || !canChangePipeline(compilation))
    return -1;
  int lastIndex = compilation.stages().size() - 1;
  const records::Pipeline &pipeline = compilation.opened().pipeline();
  bool isHeld = held.step >= 0 && held.step < pipeline.steps_size() &&
                std::min(held.stageIndex, lastIndex) == stage->index();
  // An edit or an undo may have changed the steps before it.
  if (isHeld && compilation.state() != Compilation::State::Running)
    isHeld = std::min(stageIndexOf(pipeline, held.step), lastIndex) == stage->index();
  int position = isHeld ? held.step : stage->has_step() ? stage->step() : -1;
  return position < pipeline.steps_size() ? position : -1;
}

void PipelineView::changeSteps(const QString &description,
                               std::function<int(records::Pipeline &)> change) {
  records::Recipe recipe = recipeWithSteps(workbench.compilation);
  int position = std::min(change(*recipe.mutable_pipeline()), recipe.pipeline().steps_size() - 1);
  held = {position, stageIndexOf(recipe.pipeline(), position)};
  workbench.compilation.change(recipe, description);
  workbench.selection.setStage(held.stageIndex);
  updateCommands();
}

void PipelineView::toggleStep(int position) {
  records::Recipe recipe = recipeWithSteps(workbench.compilation);
  if (position < 0 || position >= recipe.pipeline().steps_size())
    return;
  records::Step &step = *recipe.mutable_pipeline()->mutable_steps(position);
  step.set_disabled(!step.disabled());
  // The pass on show stays so, under its new number.
  int index = workbench.selection.stageIndex();
  if (const int shown = currentStep(); shown >= 0)
    held = {shown, index = stageIndexOf(recipe.pipeline(), shown)};
  else if (index > 0)
    index += step.disabled() ? -1 : 1;
  workbench.compilation.change(recipe, tr("Switch Pass"));
  workbench.selection.setStage(index);
  updateCommands();
}

void PipelineView::moveStep(int from, int to) {
  changeSteps(tr("Move Pass"), [from, to](records::Pipeline &pipeline) {
    if (from < pipeline.steps_size()) {
      records::Step moved = pipeline.steps(from);
      pipeline.mutable_steps()->DeleteSubrange(from, 1);
      insertStep(pipeline, to, std::move(moved));
    }
    return to;
  });
}

void PipelineView::removeStep(int position) {
  changeSteps(tr("Remove Pass"), [position](records::Pipeline &pipeline) {
    if (position < pipeline.steps_size())
      pipeline.mutable_steps()->DeleteSubrange(position, 1);
    return position;
  });
}

void PipelineView::addPass() {
  // After a tool's text come its passes; after Stairwell's stages, its own.
  const records::Stage *shown = workbench.selection.stage();
  const bool byTool = shown && shown->kind() == records::Stage::TEXT;
  std::vector<Chooser::Choice> choices;
  for (const records::PassDescription &pass : library.catalog().passes())
    if (pass.by_tool() == byTool)
      choices.push_back(
          {QString::fromStdString(pass.name()), QString::fromStdString(pass.summary())});
  new Chooser(this, tr("Add a pass after the current one"), choices, [=, this](int index) {
    const records::Stage *stage = workbench.selection.stage();
    bool isPastMlir = stage && !stage->can_be_edited() && currentStep() < 0;
    changeSteps(tr("Add Pass"), [&](records::Pipeline &pipeline) {
      int position = isPastMlir ? pipeline.steps_size() : currentStep() + 1;
      records::Step added;
      const auto &[name, summary] = choices[index];
      added.set_pass(name.toStdString());
      added.set_by_tool(byTool);
      insertStep(pipeline, position, std::move(added));
      return position;
    });
  });
}

void PipelineView::editOptions() {
  int position = currentStep();
  if (position < 0)
    return;
  records::Step old = workbench.compilation.opened().pipeline().steps(position);
  auto use = [this, position](const records::Pipeline &typed) {
    changeSteps(tr("Set Options"), [&](records::Pipeline &pipeline) {
      if (position < pipeline.steps_size())
        pipeline.mutable_steps()->DeleteSubrange(position, 1);
      for (int index = 0; index < typed.steps_size(); ++index)
        insertStep(pipeline, position + index, typed.steps(index));
      return position;
    });
  };
  auto *dialog =
      new PipelineTextDialog(this, workbench.workers, QString::fromStdString(old.pass()),
                             library.find(stepTitle(old).toStdString(), old.by_tool()), use);
  dialog->setIsForTool(old.by_tool());
  dialog->open();
}

void PipelineView::editAsText() {
  const records::Pipeline before = recipeWithSteps(workbench.compilation).pipeline();
  QStringList passes;
  for (const records::Step &step : before.steps())
    if (step.has_pass() && !step.disabled() && !step.by_tool())
      passes << QString::fromStdString(step.pass());
  auto use = [this](const records::Pipeline &typed) {
    changeSteps(tr("Edit Pipeline"), [&](records::Pipeline &pipeline) {
      records::Recipe changed;
      *changed.mutable_pipeline() = pipeline;
      usePasses(changed, typed);
      pipeline = changed.pipeline();
      return currentStep();
    });
  };
  (new PipelineTextDialog(this, workbench.workers, passes.join(",\n"), nullptr, use))->open();
}

} // namespace stairwell
