#include "views/ir/EditPage.h"

#include "views/frame/Banner.h"
#include "views/frame/Controls.h"
#include "views/ir/CodeEditor.h"
#include "views/pipeline/Steps.h"

#include <QMessageBox>
#include <QPushButton>

namespace stairwell {

EditPage::EditPage(Workbench &workbench)
    : workbench(workbench), channel(workbench.workers, Lane::Background), title(makeLabel()),
      verdict(makeDimLabel()), problem(new Banner("editProblem", Banner::Tone::Fault)),
      editor(new CodeEditor) {
  applyAction = workbench.commands.add(Menu::Edit, "edit.apply", tr("Apply Edit and Continue"),
                                       tr("Ctrl+Return"), this, [this] { apply(); });
  discardAction = workbench.commands.add(Menu::Edit, "edit.discard", tr("Discard Edit"),
                                         tr("Ctrl+Shift+Backspace"), this, [this] { discard(); });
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
  stack(this, {bar, editor, problem});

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
  end();
}

void EditPage::begin(const records::Stage &stage, std::shared_ptr<const CodeListing> listing,
                     int line) {
  edited = stage;
  title->setText(tr("Editing %1").arg(stageTitle(stage)));
  verdict->clear();
  problem->hide();
  editor->load(std::move(listing), line);
  applyAction->setEnabled(true);
  discardAction->setEnabled(true);
  Q_EMIT editingChanged();
  editor->setFocus();
}

bool EditPage::beginFailedEdit() {
  const Compilation &compilation = workbench.compilation;
  records::Stage stage = *workbench.selection.stage();
  if (compilation.state() != Compilation::State::Failed ||
      stage.key() != compilation.stages().back().key())
    return false;
  const auto &steps = compilation.opened().pipeline().steps();
  auto next = std::find_if(steps.begin() + (stage.has_step() ? stage.step() + 1 : 0), steps.end(),
                           [](const records::Step &step) { return !step.disabled(); });
  if (next == steps.end() || !next->pass().empty())
    return false;
  // It made no stage; the one before it has the weights.
  stage.set_pass("edit");
  stage.set_index(stage.index() + 1);
  stage.set_step(next - steps.begin());
  records::StageText text;
  text.set_text(next->edited_text() + (next->edited_text().ends_with('\n') ? "" : "\n"));
  begin(stage, std::make_shared<CodeListing>(std::move(text), records::Stage::MLIR),
        compilation.diagnostics().front().line() - 1);
  return true;
}

bool EditPage::hasDraft() const {
  return isEditing() && !editor->isLoading() && editor->document()->isModified();
}

bool EditPage::isBusy() const { return editor->isLoading() || pause.isActive(); }

records::Recipe EditPage::recipeWithDraft() const {
  return withEdit(workbench.compilation, *edited, editor->toPlainText().toStdString());
}

void EditPage::check() {
  records::CheckRequest request;
  request.set_stage(edited->key());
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

void EditPage::apply() {
  if (!hasDraft())
    return end();
  // An edit that does not parse would make no stage to open again, so it stays in the editor.
  pause.stop();
  appliesIfGood = true;
  check();
}

void EditPage::finishCheck() {
  if (!std::exchange(appliesIfGood, false) || !problem->isHidden())
    return;
  int index = edited->index() + (isEdit(*edited) ? 0 : 1);
  workbench.compilation.change(recipeWithDraft(), tr("Edit IR"));
  workbench.selection.setStage(index);
  end();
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
  applyAction->setEnabled(false);
  discardAction->setEnabled(false);
  Q_EMIT editingChanged();
  Q_EMIT draftChanged();
}

} // namespace stairwell
