// The commands of IrView: editing, how the text is shown, and what it is compared with.

#include "views/frame/Chooser.h"
#include "views/frame/Theme.h"
#include "views/ir/CodeEditor.h"
#include "views/ir/EditPage.h"
#include "views/ir/IrView.h"
#include "views/ir/ReadingAids.h"
#include "views/pipeline/Steps.h"

#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>

namespace stairwell {
namespace {

constexpr const char *fontStepsSetting = "ir/fontSteps";

} // namespace

void IrView::addCommands() {
  Commands &commands = workbench.commands;
  edit = commands.add(Menu::Edit, "ir.edit", tr("&Edit IR"), tr("Ctrl+E"), this, [this] {
    if (editor->beginFailedEdit())
      return;
    CodePane &shown = pane(Right);
    editor->begin(*workbench.selection.stage(), shown.rows().share(Right),
                  shown.textCursor() ? shown.textCursor()->line : shown.topLine());
  });
  edit->setIcon(Theme::icon("edit"));
  pages->addWidget(editor = new EditPage(workbench));
  commands.addSeparator(Menu::Edit);

  auto addOption = [&](const QString &name, const QString &text, const QString &keys,
                       const QString &icon) {
    QAction *option = commands.add(Menu::View, "ir." + name, text, keys, this, [this, name] {
      QSettings().setValue("ir/" + name, workbench.commands.find("ir." + name)->isChecked());
      applyOptions();
      invalidate();
    });
    option->setIcon(Theme::icon(icon));
    option->setCheckable(true);
    option->setChecked(QSettings().value("ir/" + name, true).toBool());
    return option;
  };
  split = addOption("split", tr("IR Side by Side"), tr("Ctrl+\\"), "split");
  QAction *compare = commands.add(Menu::View, "ir.compare", tr("Compare With…"), tr("Ctrl+D"), this,
                                  [this] { chooseBaseline(); });
  hideUnchanged = addOption("hideUnchanged", tr("Hide Unchanged Lines"), tr("Ctrl+U"), "fold");
  wrap = addOption("wrap", tr("Wrap Long Lines"), tr("Alt+Z"), "wrap");
  aids = new ReadingAids(workbench, panes, *findBar);
  addFontCommands();

  for (const char *name : {"ir.previousChange", "ir.nextChange"})
    connect(commands.find(name), &QAction::triggered, this, [this] {
      areApart = false;
      followScroll(pane(Left).hasFocus() ? Left : Right);
    });
  headers[Left]->addAction(compare);
  headers[Right]->addActions(
      {commands.find("ir.previousChange"), commands.find("ir.nextChange"), edit});
}

void IrView::addFontCommands() {
  Commands &commands = workbench.commands;
  auto addSize = [&](const char *name, const QString &text, const QString &keys, int change) {
    commands.add(Menu::View, name, text, keys, this, [this, change] {
      QSettings settings;
      int steps = change ? settings.value(fontStepsSetting).toInt() + change : 0;
      settings.setValue(fontStepsSetting, std::clamp(steps, -3, 20));
      applyFont();
    });
  };
  commands.addSeparator(Menu::View);
  addSize("ir.larger", tr("Larger Text"), tr("Ctrl+="), 1);
  addSize("ir.smaller", tr("Smaller Text"), tr("Ctrl+-"), -1);
  addSize("ir.normalSize", tr("Normal Text Size"), tr("Ctrl+0"), 0);
  applyFont();
}

void IrView::applyFont() {
  QFont font = Theme::codeFont();
  font.setPointSizeF(font.pointSizeF() + QSettings().value(fontStepsSetting).toInt());
  for (CodePane *pane : panes)
    pane->setFont(font);
  editor->findChild<CodeEditor *>()->setFont(font);
}

void IrView::chooseBaseline() {
  const Compilation &compilation = workbench.compilation;
  std::vector<records::Stage> stages = compilation.stages();
  std::vector<Chooser::Choice> choices{{tr("The stage before"), tr("follows as you step")}};
  for (const records::Stage &stage : stages)
    choices.push_back({stageTitle(stage), QString::fromStdString(stage.summary())});
  if (compilation.pinned()) {
    for (const records::Stage &stage : compilation.pinned()->stages) {
      stages.push_back(stage);
      choices.push_back({stageTitle(stage), tr("pinned")});
    }
  }
  new Chooser(this, tr("Compare with"), choices, [this, stages](int index) {
    baseline = index == 0 ? Baseline::Previous : Baseline::Fixed;
    if (index > 0)
      fixedBaseline = stages[index - 1];
    split->setChecked(true);
    invalidate();
  });
}

} // namespace stairwell
