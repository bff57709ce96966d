#include "views/ir/IrView.h"

#include "compiler_core/records/Lineage.pb.h"
#include "compiler_core/records/RewriteStages.h"
#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/ir/BandGutter.h"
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

/// Whether so little is left that aligning by text would only set long blanks between the lines.
bool isRewrite(const records::Diff &diff) {
  constexpr int fewestRows = 200;
  auto pairs = std::ranges::count_if(diff.changes(), [](int change) {
    return change == records::Diff::SAME || change == records::Diff::MODIFIED;
  });
  return diff.changes_size() > fewestRows && pairs * 10 < diff.changes_size();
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
    textToShow.reset();
    showPair({});
  });
  connect(&compilation, &Compilation::pinnedChanged, this, [this] {
    if (baseline == Baseline::Pinned)
      baseline = Baseline::Previous;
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
  return stage && stage->key() == pane(Right).stage && cache.isDone(*pairAt(0));
}

bool IrView::isBusy() const {
  return View::isBusy() || cache.isBusy() || findBar->isBusy() || editor->isBusy();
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
  if (baseline == Baseline::Fixed)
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
  patience.stop();
  showPair(pair);
  if (hasText)
    placeholder->hide();
  else if (cache.isDone(pair))
    placeholder->showMessage(tr("This stage could not be printed"), cache.failure(pair));
  else
    placeholder->showMessage(tr("Printing %1…").arg(stageTitle(pair.right)));
  edit->setEnabled(hasText && pair.right.can_be_edited() && !editor->isEditing());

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

void IrView::showPair(const ListingCache::Pair &pair) {
  std::shared_ptr<const CodeListing> left = pair.left ? cache.listing(*pair.left) : nullptr;
  std::shared_ptr<const CodeListing> right = cache.listing(pair.right);
  std::shared_ptr<const records::Diff> diff = left && right ? cache.diff(pair) : nullptr;
  std::string leftKey = pair.left ? pair.left->key() : std::string();
  bool isNew = left.get() != pane(Left).listing() || right.get() != pane(Right).listing() ||
               diff != shownDiff;
  bool isAnotherStage = pane(Left).stage != leftKey || pane(Right).stage != pair.right.key();
  pane(Left).stage = leftKey;
  pane(Right).stage = pair.right.key();
  leftSide->setVisible(pair.left.has_value());
  leftSide->parentWidget()->layout()->activate();

  if (isNew) {
    // The text that stays on screen, on whichever side, keeps its place.
    const CodeListing *lastText = pane(Right).listing();
    int lastTop = pane(Right).topLine();
    pickOffset = pane(Right).offsetOfSelection();
    areApart = true;
    bool isAligned = diff && !isRewrite(*diff);
    auto rows = std::make_shared<Rows>(isAligned ? left : nullptr, right, diff);
    pane(Left).setRows(isAligned ? rows : std::make_shared<Rows>(left, nullptr, diff));
    pane(Right).setRows(rows);
    shownDiff = diff;
    // A scroll bar would cut through the bands.
    pane(Left).setVerticalScrollBarPolicy(rows->isByLineage() ? Qt::ScrollBarAlwaysOff
                                                              : Qt::ScrollBarAlwaysOn);
    bands->setVisible(rows->isByLineage());
    leftSide->parentWidget()->layout()->activate();
    areApart = false;
    applyOptions();
    for (CodePane *pane : panes)
      pane->verticalScrollBar()->setValue(0);
    for (CodePane *pane : panes)
      if (pane->listing() == lastText)
        pane->scrollToLine(lastTop);
    if (int row = isAligned ? rows->firstChangeThatMatters() : -1; row >= 0)
      pane(Right).scrollToRow(row);
    aids->startOver();
  }
  showTitles(pair);
  markErrors();
  if (isNew || isAnotherStage)
    followSelection(nullptr);
}

void IrView::showTitles(const ListingCache::Pair &pair) {
  bool isStep = baseline == Baseline::Previous;
  titles[Left]->setText(!pair.left ? QString()
                        : baseline == Baseline::Pinned
                            ? tr("Pinned: %1").arg(stageTitle(*pair.left))
                        : isStep ? tr("Before")
                                 : stageTitle(*pair.left));
  const std::optional<Selection::Rewrite> &inside = workbench.selection.rewrite();
  titles[Right]->setText(
      inside
          ? tr("Rewrite %L1 of %L2: %3").arg(inside->number).arg(inside->count).arg(inside->pattern)
      : pair.left && isStep ? tr("After %1").arg(QString::fromStdString(pair.right.pass()))
                            : stageTitle(pair.right));
  int removed = pane(Left).rows().changedLines(Left),
      added = pane(Right).rows().changedLines(Right);
  if (shownDiff)
    tallies[Right]->setText(added ? tr("+%L1").arg(added) : removed ? QString() : tr("no change"));
  else if (pair.isComparable())
    tallies[Right]->setText(cache.isDone(pair) ? tr("not compared") : tr("comparing…"));
  else
    tallies[Right]->clear();
  tallies[Left]->setText(removed ? tr("−%L1").arg(removed) : QString());
  tallies[Right]->setToolTip(plainToolTip(cache.failure(pair)));
}

void IrView::applyOptions() {
  int columns = pane(Right).columnsInSight();
  if (pane(Left).listing())
    columns = std::min(columns, pane(Left).columnsInSight());
  for (CodePane *pane : panes) {
    // In assembly only comments are long.
    bool wraps = wrap->isChecked() &&
                 !(pane->listing() && pane->listing()->kind() == records::Stage::ASSEMBLY);
    pane->rows().arrange(hideUnchanged->isChecked(), wraps ? columns : 0);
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
    else if (stage->kind() == records::Stage::TEXT && error.line() > 0)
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
  const Selection::Pick &pick = selection.pick();
  bool isKnown = pick.stage == pane(Left).stage && pick.node.empty();
  pane(Right).setSelectedOps(selection.ops());
  pane(Left).setSelectedOps(isKnown ? pick.ops : std::vector<int>());
  showSelection(by);
  leftLineage.drop();
  if (isKnown || pick.isEmpty() || !pane(Left).listing())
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
