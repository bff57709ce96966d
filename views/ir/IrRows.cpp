// How IrView fills its panes from two texts and their diff.

#include "views/ir/IrView.h"

#include "views/ir/BandGutter.h"
#include "views/ir/ReadingAids.h"

#include <QAction>
#include <QLayout>
#include <QScrollBar>
#include <QtConcurrent>

namespace stairwell {
namespace {

/// Whether so little is left that aligning by text would only set long blanks between the lines.
bool isRewrite(const records::Diff &diff) {
  constexpr int fewestRows = 200;
  auto pairs = std::ranges::count_if(diff.changes(), [](int change) {
    return change == records::Diff::SAME || change == records::Diff::MODIFIED;
  });
  return diff.changes_size() > fewestRows && pairs * 10 < diff.changes_size();
}

} // namespace

std::function<IrView::RowsOfPanes()> IrView::rowMakerFor(const ListingCache::Pair &pair,
                                                         const Shown &wanted) const {
  Rows::Options options{
      .isFocused = wanted.isFocused,
      .shown = {shownLinesOf(pair.left ? pair.left->key() : "", wanted.listings[Left].get()),
                shownLinesOf(pair.right.key(), wanted.listings[Right].get())}};
  // LLVM orders instructions so freely that alignment would tear a loop apart.
  const auto diff =
      wanted.isFocused && pair.right.kind() == records::Stage::ASSEMBLY ? nullptr : wanted.diff;
  return [wanted, options, diff, isStep = baseline == Baseline::Previous,
          hides = hideUnchanged->isChecked(), columns = wrapColumns(), home = thread()]() mutable {
    const auto &[left, right] = wanted.listings;
    const bool isAligned = diff && !isRewrite(*diff);
    const bool isOneLanguage = isAligned && left->kind() == right->kind();
    const bool isOneColumn = !wanted.hasLeft || (wanted.isNarrow && (isOneLanguage || isStep));
    const bool isShared = isAligned && (!isOneColumn || isOneLanguage);
    const auto ownDiff = isShared || (diff && diff->bands().empty()) ? diff : nullptr;
    options.isStacked = isOneColumn && isOneLanguage;
    RowsOfPanes rows{nullptr,
                     std::make_shared<Rows>(isShared ? left : nullptr, right, ownDiff, options)};
    if (!isOneColumn)
      rows[Left] = isShared ? rows[Right] : std::make_shared<Rows>(left, nullptr, ownDiff, options);
    for (const std::shared_ptr<Rows> &each : rows)
      if (each) {
        each->arrange(hides, columns);
        each->moveToThread(home);
      }
    return rows;
  };
}

void IrView::showRows(const RowsOfPanes &rows) {
  // The text that stays on screen, on whichever side, keeps its place.
  const std::shared_ptr<const CodeListing> lastText = pane(Right).rows().share(Right);
  const int lastTop = pane(Right).topLine();
  pickOffset = pane(Right).offsetOfSelection();
  areApart = true;
  pane(Left).setRows(rows[Left] ? rows[Left] : std::make_shared<Rows>(nullptr, nullptr, nullptr));
  pane(Right).setRows(rows[Right]);
  const bool hasBands = rows[Left] && rows[Right]->isByLineage();
  // A scroll bar would cut through the bands.
  pane(Left).setVerticalScrollBarPolicy(hasBands ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAlwaysOn);
  bands->setVisible(hasBands);
  leftSide->setVisible(rows[Left] != nullptr);
  leftSide->parentWidget()->layout()->activate();
  areApart = false;
  applyOptions();

  for (CodePane *pane : panes)
    pane->verticalScrollBar()->setValue(0);
  for (CodePane *pane : panes)
    if (pane->listing() == lastText.get() && !shown.isFocused)
      pane->scrollToLine(lastTop);
  if (int row = rows[Right]->listing(Left) ? rows[Right]->firstChangeThatMatters() : -1; row >= 0)
    pane(Right).scrollToRow(row);
  if (shown.isFocused)
    showInnerLoop();
  if (pane(Left).listing() && pane(Left).stage == workbench.compilation.opened().source().key())
    showEntryInSource();
  aids->startOver();
}

void IrView::showEntryInSource() {
  const std::string &entry = workbench.compilation.opened().signature().function();
  for (const records::StageText::Function &function : pane(Left).listing()->record().functions())
    if (function.name() == entry)
      return pane(Left).scrollToRow(function.first_line());
}

bool IrView::showPair(const ListingCache::Pair &pair) {
  Shown wanted{
      .listings = {pair.left ? cache.listing(*pair.left) : nullptr, cache.listing(pair.right)},
      .hasLeft = pair.left.has_value(),
      .isNarrow = isNarrow(),
      .isFocused = workbench.focus.in(pair.right.key()) != nullptr,
      .focusChanges = focusChanges};
  if (wanted.listings[Left] && wanted.listings[Right])
    wanted.diff = cache.diff(pair);
  const bool isNew = wanted != shown;
  const bool isLong = std::ranges::any_of(
      wanted.listings, [](const auto &text) { return text && text->lineCount() > 16'000; });
  if (isNew && isLong) {
    if (std::exchange(awaited, wanted) != wanted)
      rowMaker.setFuture(QtConcurrent::run(rowMakerFor(pair, wanted)));
    if (!rowMaker.isFinished())
      return false;
  }
  awaited.reset();
  const std::string leftKey = pair.left ? pair.left->key() : std::string();
  const bool isAnotherStage = pane(Left).stage != leftKey || pane(Right).stage != pair.right.key();
  pane(Left).stage = leftKey;
  pane(Right).stage = pair.right.key();
  if (isNew) {
    const RowsOfPanes rows = isLong ? rowMaker.future().takeResult() : rowMakerFor(pair, wanted)();
    shown = std::move(wanted);
    showRows(rows);
  }
  showTitles(pair);
  markErrors();
  if (isNew || isAnotherStage)
    followSelection(nullptr);
  return true;
}

} // namespace stairwell
