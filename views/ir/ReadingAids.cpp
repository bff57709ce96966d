#include "views/ir/ReadingAids.h"

#include "views/frame/Chooser.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/ir/EditPage.h"
#include "views/ir/FindBar.h"
#include "views/ir/ReplaceBar.h"

#include <QApplication>
#include <QClipboard>
#include <QInputDialog>
#include <QToolTip>

namespace stairwell {
namespace {

records::SymbolRequest symbolAt(const CodePane &pane, TextPosition position) {
  records::SymbolRequest request;
  request.set_stage(pane.stage);
  request.set_line(position.line);
  request.set_column(position.column);
  return request;
}

TextPosition startOfText(const CodeListing &listing, int line) {
  size_t indent = listing.line(line).find_first_not_of(" \t");
  return {line, indent == std::string_view::npos ? 0 : static_cast<int>(indent)};
}

} // namespace

ReadingAids::ReadingAids(Workbench &workbench, std::array<CodePane *, 2> panes, FindBar &findBar,
                         EditPage &editor)
    : QObject(&findBar), workbench(workbench), panes(panes), active(panes[Right]), findBar(findBar),
      editor(editor), symbolChannel(workbench.workers, Lane::Query),
      hoverChannel(workbench.workers, Lane::Query) {
  findBar.setPane(active);
  addFindCommands();
  addMovingCommands();
  for (CodePane *pane : panes) {
    connect(pane, &CodePane::focused, this, [this, pane] { setActive(pane); });
    connect(pane, &CodePane::placeChosen, this,
            [this, pane](TextPosition position) { markSymbol(pane, position, false); });
    connect(pane, &CodePane::definitionWanted, this,
            [this, pane](TextPosition position) { markSymbol(pane, position, true); });
    connect(pane, &CodePane::hovered, this,
            [this, pane](TextPosition position, QPoint point) { describe(pane, position, point); });
    pane->setContextMenuPolicy(Qt::ActionsContextMenu);
    for (const char *name : {"focus.narrow", "ir.definition", "ir.nextUse", "ir.selectAlike",
                             "ir.setAttribute", "ir.copy", "ir.copyAll", "ir.fold"})
      pane->addAction(workbench.commands.find(name));
  }
}

void ReadingAids::addFindCommands() {
  Commands &commands = workbench.commands;
  commands.add(Menu::Edit, "ir.copy", tr("&Copy"), QKeySequence::Copy, this, [this] {
    if (active->textCursor())
      QApplication::clipboard()->setText(active->selectedText());
  });
  commands.add(Menu::Edit, "ir.copyAll", tr("Copy Whole Stage"), tr("Ctrl+Shift+A"), this, [this] {
    if (active->listing())
      QApplication::clipboard()->setText(
          QString::fromStdString(active->listing()->record().text()));
  });
  commands.addSeparator(Menu::Edit);
  commands
      .add(Menu::Edit, "ir.find", tr("&Find…"), QKeySequence::Find, this,
           [this] {
             editor.isEditing() ? editor.replaceBar().beginWithSelection()
                                : findBar.begin(selectedWords());
           })
      ->setIcon(Theme::icon("find"));
  auto step = [this](int direction) {
    editor.isEditing() ? editor.replaceBar().step(direction) : findBar.step(direction);
  };
  commands.add(Menu::Edit, "ir.findNext", tr("Find Next"), tr("F3"), this, [step] { step(1); });
  commands.add(Menu::Edit, "ir.findPrevious", tr("Find Previous"), tr("Shift+F3"), this,
               [step] { step(-1); });
  commands.add(Menu::Edit, "ir.replace", tr("&Replace…"), tr("Ctrl+H"), this, [this] {
    if (!editor.isEditing())
      workbench.commands.find("ir.edit")->trigger();
    if (editor.isEditing())
      editor.replaceBar().begin(selectedWords());
  });
  connect(&findBar, &FindBar::wantsLinesSelected, this, [this](const std::vector<int> &lines) {
    std::vector<int> ops;
    for (int line : lines)
      if (int op = active->listing()->opAt(line); op >= 0)
        ops.push_back(op);
    workbench.selection.pickOpsOf(active->stage, std::move(ops), active);
  });
}

void ReadingAids::addMovingCommands() {
  Commands &commands = workbench.commands;
  commands.addSeparator(Menu::Go);
  commands
      .add(Menu::Go, "ir.previousChange", tr("Previous Change"), tr("Shift+F8"), this,
           [this] { goToChange(-1); })
      ->setIcon(Theme::icon("previous"));
  commands
      .add(Menu::Go, "ir.nextChange", tr("Next Change"), tr("F8"), this, [this] { goToChange(1); })
      ->setIcon(Theme::icon("next"));
  commands.addSeparator(Menu::Go);
  commands.add(Menu::Go, "ir.definition", tr("Go to &Definition"), tr("F12"), this, [this] {
    if (std::optional<TextPosition> cursor = active->textCursor())
      markSymbol(active, *cursor, true);
  });
  commands.add(Menu::Go, "ir.nextUse", tr("Go to Next &Use"), tr("Shift+F12"), this,
               [this] { goToNextUse(); });
  commands
      .add(Menu::Go, "ir.functions", tr("Go to F&unction…"), tr("Ctrl+Shift+O"), this,
           [this] { chooseFunction(); })
      ->setIcon(Theme::icon("functions"));
  commands.add(Menu::Go, "ir.line", tr("Go to &Line…"), tr("Ctrl+L"), this,
               [this] { askForLine(); });
  commands.add(Menu::View, "ir.fold", tr("Fold or Unfold Region"), tr("Ctrl+["), this,
               [this] { toggleRegion(); });
  commands.add(Menu::View, "ir.unfoldAll", tr("Unfold All Regions"), tr("Ctrl+]"), this,
               [this] { active->rows().unfoldAll(); });
}

void ReadingAids::startOver() {
  symbolChannel.drop();
  hoverChannel.drop();
  if (!active->listing())
    active = panes[Right];
  findBar.setPane(active);
}

QString ReadingAids::selectedWords() const {
  QString text = active->hasSelectedText() ? active->selectedText() : QString();
  return text.contains('\n') ? QString() : text;
}

void ReadingAids::setActive(CodePane *pane) {
  if (std::exchange(active, pane) != pane)
    findBar.setPane(pane);
}

void ReadingAids::markSymbol(CodePane *pane, TextPosition position, bool thenGoToDefinition) {
  setActive(pane);
  pane->setSymbol({});
  symbolChannel.ask(symbolAt(*pane, position),
                    [this, pane, thenGoToDefinition](records::Symbol &symbol) {
                      pane->setSymbol(std::move(symbol));
                      if (thenGoToDefinition && pane->symbol().has_definition())
                        goToSpan(pane, pane->symbol().definition());
                    });
}

void ReadingAids::describe(CodePane *pane, TextPosition position, const QPoint &globalPoint) {
  hoverChannel.ask(symbolAt(*pane, position), [pane, globalPoint](const records::Symbol &symbol) {
    if (symbol.name().empty())
      return QToolTip::hideText();
    QString text = QString::fromStdString(
        symbol.type().empty() ? symbol.name() : symbol.name() + " : " + symbol.type());
    if (symbol.has_definition())
      text += '\n' + tr("Defined on line %1. Uses: %2")
                         .arg(symbol.definition().line() + 1)
                         .arg(symbol.uses_size());
    QToolTip::showText(globalPoint, plainToolTip(text), pane);
  });
}

void ReadingAids::goToSpan(CodePane *pane, const records::Span &span) {
  pane->selectText({span.line(), span.begin()}, {span.line(), span.end()});
  // As a pick, so that Back returns.
  if (int op = pane->listing()->opAt(span.line()); op >= 0)
    workbench.selection.pickOpsOf(pane->stage, {op}, pane);
}

void ReadingAids::goToNextUse() {
  const auto &uses = active->symbol().uses();
  if (uses.empty() || !active->textCursor())
    return;
  auto next = std::ranges::find_if(uses, [&](const records::Span &use) {
    return TextPosition{use.line(), use.begin()} > *active->textCursor();
  });
  goToSpan(active, next == uses.end() ? uses[0] : *next);
}

void ReadingAids::goToChange(int direction) {
  Rows &rows = active->rows();
  std::optional<TextPosition> cursor = active->textCursor();
  int from = cursor && !rows.strips().empty() ? rows.rowOf(cursor->line, active->side())
             : direction > 0                  ? -1
                                              : 0;
  int row = rows.findChange(from, direction);
  if (row >= 0 && direction < 0 && rows.isStacked() && rows.firstRowWithLine(row, Right) == from)
    row = rows.findChange(row, direction);
  if (row < 0)
    return;
  if (rows.isStacked() && rows.lineAt(row, Right) < 0) {
    // Old lines take no cursor there, so it goes to what follows them.
    active->scrollToRow(row);
    row = rows.firstRowWithLine(row, Right);
    if (row < 0)
      return;
  }
  Side side = rows.lineAt(row, Right) >= 0 ? Right : Left;
  int line = rows.lineAt(row, side);
  std::span<const int32_t> marks = rows.marksOf(line, side);
  TextPosition place =
      marks.empty() ? startOfText(*rows.listing(side), line) : TextPosition{line, marks[1]};
  setActive(panes[side]);
  active->selectText(place, place);
  active->setFocus();
}

void ReadingAids::chooseFunction() {
  std::shared_ptr<const CodeListing> listing = active->rows().share(active->side());
  if (!listing)
    return;
  std::vector<Chooser::Choice> choices;
  for (const records::StageText::Function &function : listing->record().functions())
    choices.push_back(
        {QString::fromStdString(function.name()),
         tr("lines %1–%2").arg(function.first_line() + 1).arg(function.last_line() + 1)});
  new Chooser(active, tr("Go to function"), choices, [this, listing](int index) {
    if (active->listing() != listing.get())
      return;
    TextPosition start = startOfText(*listing, listing->record().functions(index).first_line());
    records::Span span;
    span.set_line(start.line);
    span.set_begin(start.column);
    span.set_end(start.column);
    goToSpan(active, span);
    active->scrollToLine(start.line);
  });
}

void ReadingAids::askForLine() {
  if (!active->listing())
    return;
  bool isAccepted = false;
  int line = QInputDialog::getInt(active, tr("Go to Line"), tr("Line:"), active->topLine() + 1, 1,
                                  active->listing()->lineCount(), 1, &isAccepted);
  if (isAccepted && active->listing() && line <= active->listing()->lineCount())
    active->selectText({line - 1, 0}, {line - 1, 0});
}

void ReadingAids::toggleRegion() {
  std::optional<TextPosition> cursor = active->textCursor();
  if (!cursor)
    return;
  const CodeListing &listing = *active->listing();
  for (int line = cursor->line; line >= 0; --line) {
    if (listing.opensRegion(line) && listing.regionEnd(line) >= cursor->line) {
      active->selectText(startOfText(listing, line), startOfText(listing, line));
      return active->rows().toggleRegion(line, active->side());
    }
  }
}

} // namespace stairwell
