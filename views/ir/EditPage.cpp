#include "views/ir/EditPage.h"

#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/ir/Completion.h"
#include "views/ir/ReplaceBar.h"
#include "views/pipeline/Steps.h"

#include <google/protobuf/util/message_differencer.h>

#include <QMessageBox>
#include <QPushButton>

namespace stairwell {

EditPage::EditPage(Workbench &workbench)
    : workbench(workbench), channel(workbench.workers, Lane::Background),
      baseChannel(workbench.workers, Lane::Background),
      namesChannel(workbench.workers, Lane::Background), title(makeLabel()),
      verdict(makeDimLabel()), problem(new Banner("editProblem", Banner::Tone::Fault)),
      editor(new CodeEditor), replacing(new ReplaceBar(*editor)) {
  applyAction = workbench.commands.add(Menu::Edit, "edit.apply", tr("Apply Edit and Continue"),
                                       tr("Ctrl+Return"), this, [this] { apply(); });
  discardAction = workbench.commands.add(Menu::Edit, "edit.discard", tr("Discard Edit"),
                                         tr("Ctrl+Shift+Backspace"), this, [this] { discard(); });
  completeAction =
      workbench.commands.add(Menu::Edit, "edit.complete", tr("Complete the Name"), tr("Ctrl+Space"),
                             this, [this] { editor->completion().offer(/*isAsked=*/true); });
  QToolBar *bar = makeToolBar();
  title->setIndent(6);
  verdict->setIndent(10);
  bar->addWidget(title);
  bar->addWidget(verdict);
  bar->addWidget(makeStretch());
  for (QAction *action : {discardAction, applyAction}) {
    auto *button =
        new QPushButton(action == applyAction ? tr("Apply and Continue") : tr("Discard"));
    button->setToolTip(action->toolTip());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    bar->addWidget(button);
  }
  stack(this, {bar, editor, replacing, problem});

  pause.setSingleShot(true);
  pause.setInterval(250);
  connect(&pause, &QTimer::timeout, this, &EditPage::check);
  connect(editor->document(), &QTextDocument::contentsChange, this,
          [this](int, int removed, int added) {
            if (editor->isLoading() || !isEditing() || removed + added == 0)
              return;
            channel.drop();
            appliesIfGood = false;
            pause.start();
            Q_EMIT draftChanged();
          });
  channel.on<records::Diagnostics>([this](records::Diagnostics &found) { showProblems(found); });
  connect(&channel, &Channel::failed, this,
          [this](const QString &, const records::Diagnostics &found) { showProblems(found); });
  connect(&channel, &Channel::finished, this, &EditPage::finishCheck);
  connect(&workbench.compilation, &Compilation::fileChanged, this, &EditPage::end);
  connect(&workbench.compilation, &Compilation::recipeChanged, this, &EditPage::followRecipe);
  connect(&workbench.compilation, &Compilation::stateChanged, this, &EditPage::followCompile);
  workbench.showFailedEdit = [this] {
    this->workbench.selection.setStage(std::ssize(this->workbench.compilation.stages()) - 1);
    if (!hasDraft())
      beginFailedEdit();
  };
  workbench.withTypingApplied = [this](std::function<void()> act) {
    hasDraft() ? apply(std::move(act)) : act();
  };
  end();
}

void EditPage::begin(const records::Stage &stage, std::shared_ptr<const CodeListing> listing,
                     CodeEditor::Start start) {
  const Compilation &compilation = workbench.compilation;
  edited = {.entry = entryOf(compilation.recipe(), compilation.opened()),
            .pipeline = compilation.opened().pipeline(),
            .position = isEdit(stage)      ? stage.step()
                        : stage.has_step() ? stage.step() + 1
                                           : 0,
            .replaces = isEdit(stage),
            .weights = stage.key()};
  records::EditBaseRequest request;
  request.set_stage(isEdit(stage) ? stage.previous() : stage.key());
  baseChannel.ask(request, [this](records::EditBase &base) { edited->base = std::move(base); });
  open(stage, std::move(listing), std::move(start));
}

void EditPage::open(const records::Stage &stage, std::shared_ptr<const CodeListing> listing,
                    CodeEditor::Start start) {
  title->setText(tr("Editing %1").arg(stageTitle(stage)));
  verdict->clear();
  problem->hide();
  editor->load(std::move(listing), std::move(start));
  applyAction->setEnabled(true);
  discardAction->setEnabled(true);
  completeAction->setEnabled(true);
  if (!editor->completion().hasOpNames())
    namesChannel.ask(records::OpNamesRequest(), [this](const records::OpNames &found) {
      editor->completion().setOpNames(toStringList(found.names()));
    });
  Q_EMIT editingChanged();
  editor->setFocus();
}

bool EditPage::beginFailedEdit() {
  const Compilation &compilation = workbench.compilation;
  records::Stage stage = *workbench.selection.wholeStage();
  const int position = failedEditOf(compilation);
  if (position < 0 || stage.key() != compilation.stages().back().key())
    return false;
  const records::Step &step = compilation.opened().pipeline().steps(position);
  // It made no stage of its own.
  stage.set_previous(stage.key());
  stage.set_pass("edit");
  stage.set_index(stage.index() + 1);
  stage.set_step(position);
  const TextPosition conflict{compilation.diagnostics().front().line() - 1, 0};
  records::StageText text;
  text.set_text(step.edited_text() + (step.edited_text().ends_with('\n') ? "" : "\n"));
  begin(stage, std::make_shared<CodeListing>(std::move(text), records::Stage::MLIR),
        {.anchor = conflict, .cursor = conflict});
  // The text differs from its own base by the edit alone, and from the IR of now by much else.
  if (!step.base().text().empty()) {
    baseChannel.drop();
    edited->base = step.base();
    if (stage.kind() == records::Stage::MLIR)
      edited->weights.clear();
  }
  return true;
}

bool EditPage::hasDraft() const {
  return isEditing() && !editor->isLoading() && editor->document()->isModified();
}

bool EditPage::isBusy() const { return editor->isLoading() || pause.isActive(); }

records::Recipe EditPage::recipeWithDraft() const {
  records::Recipe recipe = workbench.compilation.recipe();
  const records::Opened::Entry chosen = entryOf(recipe, workbench.compilation.opened());
  changeEntry(recipe, chosen, edited->entry);
  prepareForEdits(recipe, edited->pipeline);
  records::Pipeline &pipeline = *recipe.mutable_pipeline();
  int position = samePosition(edited->pipeline, edited->position, pipeline);
  if (edited->replaces) {
    auto &steps = *pipeline.mutable_steps();
    auto earlier = std::find_if(steps.begin(), steps.end(), [&](const records::Step &step) {
      return step.has_edited_text() &&
             step.edited_text() == edited->pipeline.steps(edited->position).edited_text();
    });
    if (earlier != steps.end()) {
      position = earlier - steps.begin();
      steps.erase(earlier);
    }
  }
  records::Step edit;
  edit.set_edited_text(editor->toPlainText().toStdString());
  if (edited->base)
    *edit.mutable_base() = *edited->base;
  insertStep(pipeline, position, std::move(edit));
  changeEntry(recipe, edited->entry, chosen);
  return recipe;
}

/// The editor must not go on showing code that a run would no longer use.
void EditPage::followRecipe() {
  afterCompile = {};
  if (!isEditing())
    return;
  if (!hasDraft())
    return end();
  // Later, since the undo stack is in the middle of the change.
  QTimer::singleShot(0, this, [this] {
    Compilation &compilation = workbench.compilation;
    if (!hasDraft() || google::protobuf::util::MessageDifferencer::Equals(
                           edited->entry, entryOf(compilation.recipe(), compilation.opened())))
      return;
    records::Recipe recipe = recipeWithDraft();
    end();
    compilation.change(recipe, tr("Edit IR"));
  });
}

void EditPage::followCompile() {
  const Compilation &compilation = workbench.compilation;
  if (!afterCompile || compilation.state() == Compilation::State::Running)
    return;
  std::function<void()> act = std::exchange(afterCompile, {});
  if (compilation.state() != Compilation::State::Cancelled &&
      appliedIndex < std::ssize(compilation.stages()))
    act();
}

void EditPage::check() {
  records::CheckRequest request;
  request.set_stage(edited->weights);
  request.set_text(editor->toPlainText().toStdString());
  channel.send(request);
}

void EditPage::showProblems(const records::Diagnostics &problems) {
  std::vector<int> lines;
  problem->hide();
  for (const records::Diagnostic &found : problems.diagnostics()) {
    if (found.severity() != records::Diagnostic::ERROR)
      continue;
    if (found.line() > 0)
      lines.push_back(found.line() - 1);
    if (!problem->isHidden())
      continue;
    QString message = QString::fromStdString(found.message());
    if (found.line() == 0)
      problem->showMessage(message);
    else
      problem->showMessage(tr("Line %1: %2").arg(found.line()).arg(message), tr("Go There"),
                           [this, found] {
                             editor->goTo(found.line() - 1, found.column() - 1);
                             editor->setFocus();
                             problem->show();
                           });
  }
  verdict->setText(problem->isHidden() ? tr("Parses and verifies") : QString());
  editor->setErrorLines(std::move(lines));
}

void EditPage::apply(std::function<void()> then) {
  if (!hasDraft())
    return end();
  // An edit that does not parse would make no stage to open again, so it stays in the editor.
  pause.stop();
  appliesIfGood = true;
  afterCheck = std::move(then);
  check();
}

void EditPage::finishCheck() {
  if (!std::exchange(appliesIfGood, false) || !problem->isHidden())
    return;
  Compilation &compilation = workbench.compilation;
  const records::Recipe recipe = recipeWithDraft();
  const std::string text = editor->toPlainText().toStdString();
  const records::Pipeline steps =
      recipe.follows_level() ? carryEdits(recipe.pipeline(), compilation.opened().pipeline())
                             : recipe.pipeline();
  auto own = std::ranges::find(steps.steps(), text, &records::Step::edited_text);
  appliedIndex =
      stageIndexOf(steps, std::min<int>(own - steps.steps().begin(), steps.steps_size() - 1));
  end();
  compilation.change(recipe, tr("Edit IR"));
  workbench.selection.setStage(appliedIndex);
  afterCompile = std::exchange(afterCheck, {});
  followCompile();
}

void EditPage::discard() {
  if (!hasDraft() ||
      QMessageBox::question(this, tr("Discard Edit"), tr("Discard what you have typed?"),
                            QMessageBox::Discard | QMessageBox::Cancel) == QMessageBox::Discard)
    end();
}

void EditPage::end() {
  edited.reset();
  appliesIfGood = false;
  pause.stop();
  channel.drop();
  baseChannel.drop();
  applyAction->setEnabled(false);
  discardAction->setEnabled(false);
  completeAction->setEnabled(false);
  editor->completion().close();
  replacing->hide();
  Q_EMIT editingChanged();
  Q_EMIT draftChanged();
}

} // namespace stairwell
