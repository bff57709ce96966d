#pragma once

#include "views/frame/View.h"
#include "views/ir/CodePane.h"
#include "views/ir/ListingCache.h"

#include <QFutureWatcher>

class QLabel;
class QStackedWidget;
class QToolBar;

namespace stairwell {

class BandGutter;
class EditPage;
class FindBar;
class ReadingAids;

/// The IR of the current stage beside that of the stage before it, or of any other.
class IrView : public View {
  Q_OBJECT

public:
  explicit IrView(Workbench &workbench);

  CodePane &pane(Side side) const { return *panes[side]; }
  EditPage &editPage() const { return *editor; }
  /// Steps to a stage, and selects a piece of its text once that has arrived.
  void showText(int stageIndex, const records::Span &span);
  /// Sets each stage beside its counterpart in the pinned pipeline.
  void compareWithPinned();
  /// What shows so many lines.
  int heightFor(int lines) const;
  /// What the user is looking for or has selected.
  records::FindRequest currentPattern() const;
  /// Whether the current stage is on screen with all that it is compared with.
  bool isComplete() const;
  bool isBusy() const override;

Q_SIGNALS:
  void wantsSearchOfAllStages();

protected:
  void refresh() override;
  void resizeEvent(QResizeEvent *event) override;

private:
  enum class Baseline { Previous, Fixed, Pinned, Source };
  /// The left one is null if there is one column.
  using RowsOfPanes = std::array<std::shared_ptr<Rows>, 2>;
  /// All that the panes' rows are made from.
  struct Shown {
    std::array<std::shared_ptr<const CodeListing>, 2> listings;
    std::shared_ptr<const records::Diff> diff;
    bool hasLeft = false, isNarrow = false, isFocused = false;
    int focusChanges = 0;

    bool operator==(const Shown &) const = default;
  };

  QWidget *makeSide(Side side);
  void addCommands();
  void addFontCommands();
  void applyFont();
  void chooseBaseline();
  /// The current one, or that so many stages or rewrites further on, if there is one.
  std::optional<ListingCache::Pair> pairAt(int distance) const;
  void showWhatHasArrived();
  /// False if it has to wait for the rows.
  bool showPair(const ListingCache::Pair &pair);
  /// The result may be called on any thread.
  std::function<RowsOfPanes()> rowMakerFor(const ListingCache::Pair &pair,
                                           const Shown &wanted) const;
  void showRows(const RowsOfPanes &rows);
  /// 0 for no wrapping.
  int wrapColumns() const;
  /// Whether there is no room for two panes.
  bool isNarrow() const;
  std::vector<bool> shownLinesOf(const std::string &stage, const CodeListing *listing) const;
  void showInnerLoop();
  void showEntryInSource();
  void selectAlike();
  void showTitles(const ListingCache::Pair &pair);
  void applyOptions();
  void markErrors();
  void followSelection(const QObject *by);
  void showSelection(const QObject *by);
  void followScroll(Side leader);

  ListingCache cache;
  Channel leftLineage;
  /// The last stage stays on screen this long, which spares a flicker when the next is quick.
  QTimer patience;
  Baseline baseline = Baseline::Previous;
  records::Stage fixedBaseline;
  std::optional<std::pair<int, records::Span>> textToShow;
  /// Where on screen the pick was before a step, in strips from the top.
  std::optional<int> pickOffset;
  Shown shown;
  /// The rows of a long text are made on another thread.
  std::optional<Shown> awaited;
  QFutureWatcher<RowsOfPanes> rowMaker;
  int focusChanges = 0;
  bool areApart = false;

  std::array<CodePane *, 2> panes{new CodePane(Left), new CodePane(Right)};
  std::array<QToolBar *, 2> headers{};
  std::array<QLabel *, 2> titles{}, tallies{};
  QWidget *leftSide;
  BandGutter *bands;
  FindBar *findBar;
  ReadingAids *aids;
  EditPage *editor;
  QStackedWidget *pages;
  Placeholder *placeholder;
  QAction *split, *stacks, *hideUnchanged, *wrap, *edit, *source, *setAttribute;
};

} // namespace stairwell
