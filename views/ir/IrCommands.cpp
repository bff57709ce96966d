// The commands of IrView: editing, how the text is shown, and what it is compared with.

#include "views/frame/Chooser.h"
#include "views/frame/Theme.h"
#include "views/ir/AttributeDialog.h"
#include "views/ir/CodeEditor.h"
#include "views/ir/EditPage.h"
#include "views/ir/Highlighting.h"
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
    const CodePane &read = pane(Right);
    CodeEditor::Start start{.marked = read.selectedLines(), .topLine = std::max(0, read.topLine())};
    start.anchor = start.cursor = {start.marked.empty() ? start.topLine : read.firstLandmark(), 0};
    if (read.textCursor())
      std::tie(start.anchor, start.cursor) = std::pair(read.textAnchor(), *read.textCursor());
    editor->begin(*workbench.selection.stage(), read.rows().share(Right), std::move(start));
  });
  edit->setIcon(Theme::icon("edit"));
  pages->addWidget(editor = new EditPage(workbench));
  commands.add(Menu::Edit, "ir.selectAlike", tr("Select All Ops of This Kind"), tr("Ctrl+F2"), this,
               [this] { selectAlike(); });
  setAttribute =
      commands.add(Menu::Edit, "ir.setAttribute", tr("Set Attribute of Selected Ops…"), tr("F2"),
                   this, [this] { (new AttributeDialog(this, workbench))->open(); });
  commands.addSeparator(Menu::Edit);

  auto addOption = [&](const QString &name, const QString &text, const QString &keys,
                       const QString &icon) {
    QAction *option = commands.add(Menu::View, "ir." + name, text, keys, this, [this, name] {
      QSettings().setValue("ir/" + name, workbench.commands.find("ir." + name)->isChecked());
      applyOptions();
      invalidate();
    });
    if (!icon.isEmpty())
      option->setIcon(Theme::icon(icon));
    option->setCheckable(true);
    option->setChecked(QSettings().value("ir/" + name, true).toBool());
    return option;
  };
  split = addOption("split", tr("IR Side by Side"), tr("Ctrl+\\"), "split");
  stacks = addOption("stacks", tr("One Column When Narrow"), tr("Ctrl+Alt+\\"), {});
  QAction *compare = commands.add(Menu::View, "ir.compare", tr("Compare With…"), tr("Ctrl+D"), this,
                                  [this] { chooseBaseline(); });
  source = commands.add(Menu::View, "ir.source", tr("Beside the File's Own Text"),
                        tr("Ctrl+Shift+U"), this, [this] {
                          baseline = source->isChecked() ? Baseline::Source : Baseline::Previous;
                          split->setChecked(true);
                          invalidate();
                        });
  source->setCheckable(true);
  hideUnchanged = addOption("hideUnchanged", tr("Hide Unchanged Lines"), tr("Ctrl+U"), "fold");
  wrap = addOption("wrap", tr("Wrap Long Lines"), tr("Alt+Z"), "wrap");
  aids = new ReadingAids(workbench, panes, *findBar, *editor);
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

void IrView::selectAlike() {
  const CodePane &read = pane(Right);
  if (read.selectedLines().empty())
    return;
  const CodeListing &text = *read.listing();
  auto opNameIn = [&](int line) {
    const std::string_view start = text.line(line).substr(0, 200);
    for (const Token &token : tokenize(start, text.kind()))
      if (token.style == Style::Op)
        return start.substr(token.begin, token.end - token.begin);
    return std::string_view();
  };
  const std::string_view name = opNameIn(read.firstLandmark());
  std::vector<int> ops;
  for (int op = 0; op < text.record().first_lines_size(); ++op)
    if (const int line = text.record().first_lines(op);
        line >= 0 && read.rows().isShown(line, Right) &&
        text.line(line).find(name) != std::string_view::npos && opNameIn(line) == name)
      ops.push_back(op);
  workbench.selection.pickOpsOf(read.stage, std::move(ops), &read);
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
  invalidate();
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
      choices.push_back({stageTitle(stage), tr("variant A")});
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
