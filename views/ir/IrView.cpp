#include "views/ir/IrView.h"

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/records/RewriteStages.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/ir/BandGutter.h"
#include "views/ir/CodeEditor.h"
#include "views/ir/EditPage.h"
#include "views/ir/FindBar.h"
#include "views/ir/ReadingAids.h"
#include "views/pipeline/Steps.h"

#include <QFileInfo>
#include <QScrollBar>
#include <QStackedWidget>

namespace stairwell {
namespace {

/// The same run of the same pass or, failing that, of the nearest pass before it that both have.
records::Stage counterpart(const std::vector<records::Stage> &own, int index,
                           const std::vector<records::Stage> &other) {
  for (; index > 0; --index) {
    const std::string &pass = own[index].pass();
    auto run = std::ranges::count(own.begin(), own.begin() + index, pass, &records::Stage::pass);
    for (const records::Stage &stage : other)
      if (stage.pass() == pass && run-- == 0)
        return stage;
  }
  return other.front();
}

} // namespace

IrView::IrView(Workbench &workbench)
    : View(workbench), cache(workbench.workers), leftLineage(workbench.workers, Lane::Query),
      findBar(new FindBar), pages(new QStackedWidget) {
  setWindowTitle(tr("IR"));
  auto *both = new QWidget;
  auto *columns = new QHBoxLayout(both);
  columns->setContentsMargins({});
  columns->setSpacing(0);
  columns->addWidget(leftSide = makeSide(Left), 1);
  columns->addWidget(bands = new BandGutter(pane(Right)));
  columns->addWidget(makeSide(Right), 1);
  bands->hide();
  placeholder = new Placeholder(both);
  auto *reading = new QWidget;
  stack(reading, {both, findBar});
  pages->addWidget(reading);
  stack(this, {pages});
  setFocusProxy(panes[Right]);
  addCommands();

  patience.setSingleShot(true);
  patience.setInterval(150);
  connect(&patience, &QTimer::timeout, this, &IrView::showWhatHasArrived);
  connect(&rowMaker, &QFutureWatcherBase::finished, this, &IrView::showWhatHasArrived);
  connect(&cache, &ListingCache::arrived, this, &IrView::showWhatHasArrived);
  connect(findBar, &FindBar::wantsAllStages, this, &IrView::wantsSearchOfAllStages);
  connect(editor, &EditPage::editingChanged, this, [this] {
    pages->setCurrentIndex(editor->isEditing());
    invalidate();
  });

  const Compilation &compilation = workbench.compilation;
  connect(&compilation, &Compilation::fileChanged, this, [this] {
    cache.clear();
    baseline = Baseline::Previous;
    source->setChecked(false);
    textToShow.reset();
    showPair({});
  });
  connect(&compilation, &Compilation::pinnedChanged, this, [this] {
    if (baseline == Baseline::Pinned && !this->workbench.compilation.pinned())
      baseline = Baseline::Previous;
  });
  connect(&workbench.focus, &Focus::changed, this, [this] {
    ++focusChanges;
    invalidate();
  });
  for (auto changed : {&Compilation::stagesChanged, &Compilation::stateChanged,
                       &Compilation::diagnosticsChanged, &Compilation::pinnedChanged})
    connect(&compilation, changed, this, &View::invalidate);
  connect(&workbench.selection, &Selection::stageChanged, this, &View::invalidate);
  connect(&workbench.selection, &Selection::opsChanged, this, &IrView::followSelection);
}

QWidget *IrView::makeSide(Side side) {
  headers[side] = makeToolBar();
  headers[side]->setObjectName("paneHeader");
  titles[side] = makeLabel();
  tallies[side] = makeDimLabel();
  for (QLabel *label : {titles[side], tallies[side]}) {
    label->setIndent(6);
    headers[side]->addWidget(label);
  }
  headers[side]->addWidget(makeStretch());

  CodePane *pane = panes[side];
  connect(pane, &CodePane::geometryChanged, this, &IrView::applyOptions);
  connect(pane, &CodePane::placeChosen, this, [this, pane](TextPosition position) {
    if (pane->stage == workbench.compilation.opened().source().key())
      return;
    int op = pane->listing()->opAt(position.line);
    workbench.selection.pickOpsOf(pane->stage, op < 0 ? std::vector<int>() : std::vector{op}, pane);
  });
  for (QScrollBar *bar : {pane->verticalScrollBar(), pane->horizontalScrollBar()})
    connect(bar, &QScrollBar::valueChanged, this, [this, side] { followScroll(side); });

  auto *column = new QWidget;
  column->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  stack(column, {headers[side], pane});
  if (side == Left) {
    column->setObjectName("leftSide");
    column->setContentsMargins(0, 0, 1, 0);
  }
  return column;
}

int IrView::heightFor(int lines) const {
  return headers[Right]->sizeHint().height() + lines * pane(Right).stripHeight();
}

bool IrView::isNarrow() const {
  constexpr int fewestColumns = 44;
  return stacks->isChecked() && width() < 2 * pane(Right).widthFor(fewestColumns);
}

void IrView::resizeEvent(QResizeEvent *) {
  if (isNarrow() != shown.isNarrow)
    invalidate();
}

void IrView::compareWithPinned() {
  baseline = Baseline::Pinned;
  split->setChecked(true);
  invalidate();
}

void IrView::showText(int stageIndex, const records::Span &span) {
  workbench.selection.setStage(stageIndex);
  textToShow = {stageIndex, span};
  invalidate();
}

records::FindRequest IrView::currentPattern() const {
  records::FindRequest request = findBar->isHidden() ? records::FindRequest() : findBar->request();
  if (request.pattern().empty())
    request.set_pattern(aids->selectedWords().toStdString());
  return request;
}

bool IrView::isComplete() const {
  const records::Stage *stage = workbench.selection.stage();
  return stage && stage->key() == pane(Right).stage && !awaited && cache.isDone(*pairAt(0));
}

bool IrView::isBusy() const {
  return View::isBusy() || awaited || cache.isBusy() || findBar->isBusy() || editor->isBusy();
}

std::optional<ListingCache::Pair> IrView::pairAt(int distance) const {
  const Compilation &compilation = workbench.compilation;
  const std::vector<records::Stage> &stages = compilation.stages();
  const std::optional<Selection::Rewrite> &inside = workbench.selection.rewrite();
  const int index = workbench.selection.stageIndex() + (inside ? 0 : distance);
  const int rewrite = inside ? inside->number + distance : 0;
  if (index < 0 || index >= std::ssize(stages) ||
      (inside && (rewrite < 1 || rewrite > inside->count)))
    return std::nullopt;
  ListingCache::Pair pair{.right = inside ? stageAtRewrite(stages[index], rewrite, inside->count)
                                          : stages[index]};
  if (!split->isChecked())
    return pair;
  const records::Opened &opened = compilation.opened();
  const bool isLitTest =
      index == 0 && !opened.run_line().steps().empty() && !opened.is_script() && !isNarrow();
  if (opened.has_source() &&
      (baseline == Baseline::Source || (baseline == Baseline::Previous && isLitTest)))
    pair.left = opened.source();
  else if (baseline == Baseline::Fixed)
    pair.left = fixedBaseline;
  else if (baseline == Baseline::Pinned)
    pair.left = counterpart(stages, index, compilation.pinned()->stages);
  else if (rewrite > 1)
    pair.left = stageAtRewrite(stages[index], rewrite - 1, inside->count);
  else if (index > 0)
    pair.left = stages[index - 1];
  return pair;
}

void IrView::refresh() {
  if (workbench.selection.stage()) {
    std::vector<ListingCache::Pair> pairs;
    for (int distance : {0, 1, -1})
      if (std::optional<ListingCache::Pair> pair = pairAt(distance))
        pairs.push_back(*pair);
    cache.want(std::move(pairs));
    if (pane(Right).stage != workbench.selection.stage()->key() && !patience.isActive())
      patience.start();
  }
  showWhatHasArrived();
}

void IrView::showWhatHasArrived() {
  const Compilation &compilation = workbench.compilation;
  edit->setEnabled(false);
  setAttribute->setEnabled(false);
  source->setEnabled(compilation.opened().has_source());
  source->setChecked(baseline == Baseline::Source);
  if (!workbench.selection.stage()) {
    showPair({});
    QString name = QFileInfo(QString::fromStdString(compilation.recipe().file())).fileName();
    return placeholder->showMessage(compilation.state() == Compilation::State::Running
                                        ? tr("Reading %1…").arg(name)
                                        : tr("There is no IR to show"));
  }

  ListingCache::Pair pair = *pairAt(0);
  bool hasText = cache.listing(pair.right) != nullptr;
  if (!cache.isDone(pair) && patience.isActive() && (pane(Right).listing() || !hasText))
    return;
  if (!showPair(pair))
    return;
  patience.stop();
  if (hasText && shown.isFocused && pane(Right).rows().strips().empty() &&
      pane(Left).rows().strips().empty())
    placeholder->showMessage(tr("What is in focus is not in this stage"));
  else if (hasText)
    placeholder->hide();
  else if (cache.isDone(pair))
    placeholder->showMessage(tr("This stage could not be printed"), cache.failure(pair));
  else
    placeholder->showMessage(tr("Printing %1…").arg(stageTitle(pair.right)));
  edit->setEnabled(hasText && pair.right.can_be_edited() && !editor->isEditing());
  setAttribute->setEnabled(edit->isEnabled() && pair.right.kind() == records::Stage::MLIR &&
                           !workbench.selection.rewrite());

  if (textToShow && textToShow->first == pair.right.index() && hasText && cache.isDone(pair)) {
    records::Span span = std::exchange(textToShow, {})->second;
    if (const CodeListing &text = *pane(Right).listing(); span.line() < text.lineCount()) {
      auto within = [&](int column) {
        return TextPosition{span.line(), std::clamp<int>(column, 0, text.line(span.line()).size())};
      };
      pane(Right).selectText(within(span.begin()), within(span.end()));
    }
  }
}

void IrView::showTitles(const ListingCache::Pair &pair) {
  bool isStep = baseline == Baseline::Previous;
  const bool isSource =
      pair.left && pair.left->key() == workbench.compilation.opened().source().key();
  const QString before =
      !pair.left                      ? QString()
      : isSource                      ? tr("The file")
      : baseline == Baseline::Pinned  ? tr("Variant A: %1").arg(stageTitle(*pair.left))
      : !isStep                       ? stageTitle(*pair.left)
      : workbench.selection.rewrite() ? tr("Before this rewrite")
                                      : tr("Before: %1").arg(stageTitle(*pair.left));
  titles[Left]->setText(before);
  const std::optional<Selection::Rewrite> &inside = workbench.selection.rewrite();
  titles[Right]->setText(
      inside
          ? tr("Rewrite %L1 of %L2: %3").arg(inside->number).arg(inside->count).arg(inside->pattern)
      : pair.left && isStep && !isSource  ? tr("After %1").arg(stageTitle(pair.right))
      : pair.left && leftSide->isHidden() ? tr("%1 against %2").arg(stageTitle(pair.right), before)
                                          : stageTitle(pair.right));
  const bool isStacked = pane(Right).rows().isStacked();
  int removed = pane(isStacked ? Right : Left).rows().changedLines(Left),
      added = pane(Right).rows().changedLines(Right);
  if (isStacked && removed)
    tallies[Right]->setText(tr("+%L1").arg(added) + "  " + tr("−%L1").arg(removed));
  else if (shown.diff && !shown.diff->bands().empty() && !pane(Right).rows().isByLineage())
    tallies[Right]->clear();
  else if (shown.diff)
    tallies[Right]->setText(added ? tr("+%L1").arg(added) : removed ? QString() : tr("no change"));
  else if (pair.isComparable())
    tallies[Right]->setText(cache.isDone(pair) ? tr("not compared") : tr("comparing…"));
  else
    tallies[Right]->clear();
  tallies[Left]->setText(removed ? tr("−%L1").arg(removed) : QString());
  tallies[Right]->setToolTip(plainToolTip(cache.failure(pair)));
}

int IrView::wrapColumns() const {
  const int columns = pane(Right).columnsInSight();
  return !wrap->isChecked()     ? 0
         : pane(Left).listing() ? std::min(columns, pane(Left).columnsInSight())
                                : columns;
}

void IrView::applyOptions() {
  const bool wraps = wrap->isChecked();
  editor->findChild<CodeEditor *>()->setLineWrapMode(wraps ? QPlainTextEdit::WidgetWidth
                                                           : QPlainTextEdit::NoWrap);
  for (CodePane *pane : panes) {
    pane->rows().arrange(hideUnchanged->isChecked(), wrapColumns());
    pane->setHorizontalScrollBarPolicy(wraps ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAlwaysOn);
  }
}

void IrView::markErrors() {
  const records::Stage *stage = workbench.selection.stage();
  std::map<int, QString> errors;
  for (const records::Diagnostic &error : workbench.compilation.diagnostics()) {
    if (error.severity() != records::Diagnostic::ERROR || !stage || !pane(Right).listing())
      continue;
    std::vector<int> lines;
    if (error.has_op() && error.stage() == stage->key())
      lines = pane(Right).listing()->linesOf({error.op()});
    else if (error.stage() == stage->key() && error.line() > 0 && !stage->can_be_edited())
      lines = {std::min(error.line(), pane(Right).listing()->lineCount()) - 1};
    for (int line : lines)
      errors.try_emplace(line, QString::fromStdString(error.message()));
  }
  if (!errors.empty() && errors.begin()->first >= 0 && errors != pane(Right).errors())
    pane(Right).bringIntoSight({errors.begin()->first, 0});
  pane(Right).setErrors(std::move(errors));
}

void IrView::followSelection(const QObject *by) {
  const Selection &selection = workbench.selection;
  if (!selection.stage() || selection.stage()->key() != pane(Right).stage)
    return;
  // All that is on show would be marked.
  if (shown.isFocused && workbench.focus.isOnPick() && by != &pane(Left) && by != &pane(Right)) {
    leftLineage.drop();
    for (CodePane *pane : panes)
      pane->setSelectedOps({});
    return;
  }
  const Selection::Pick &pick = selection.pick();
  bool isKnown = pick.stage == pane(Left).stage && pick.node.empty();
  pane(Right).setSelectedOps(selection.ops());
  pane(Left).setSelectedOps(isKnown ? pick.ops : std::vector<int>());
  showSelection(by);
  leftLineage.drop();
  if (isKnown || pick.isEmpty() || !pane(Left).listing() ||
      pane(Left).stage == workbench.compilation.opened().source().key())
    return;
  leftLineage.ask(selection.lineageRequest({pane(Left).stage}),
                  [this, by](const records::Lineage &lineage) {
                    for (const records::RelatedOps &related : lineage.stages())
                      pane(Left).setSelectedOps({related.ops().begin(), related.ops().end()});
                    showSelection(by);
                  });
}

// Aligned panes scroll as one, unless a pass moved the pick so far that only two places show it.
void IrView::showSelection(const QObject *by) {
  // Inside a pass, it is the rewrite that should be in sight.
  if (workbench.selection.rewrite() && !by)
    return;
  bool isLeftLeading = by == &pane(Left) || pane(Right).selectedLines().empty();
  CodePane &leader = pane(isLeftLeading ? Left : Right),
           &other = pane(isLeftLeading ? Right : Left);
  areApart = false;
  if (by != &leader && (!isLeftLeading || by != &other))
    leader.showSelection(isLeftLeading ? std::nullopt : std::exchange(pickOffset, {}));
  other.rows().reveal(other.selectedLines(), other.side());
  followScroll(leader.side());
  if (other.selectedLines().empty() || other.offsetOfSelection())
    return;
  areApart = true;
  other.showSelection(leader.offsetOfSelection());
}

void IrView::followScroll(Side leader) {
  if (&pane(Left).rows() != &pane(Right).rows() || areApart)
    return;
  CodePane &other = pane(leader == Left ? Right : Left);
  other.verticalScrollBar()->setValue(pane(leader).verticalScrollBar()->value());
  other.horizontalScrollBar()->setValue(pane(leader).horizontalScrollBar()->value());
}

} // namespace stairwell
