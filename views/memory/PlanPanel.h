#pragma once

#include "views/memory/PlanCanvas.h"

#include <QSplitter>

class QTabWidget;
class QTextBrowser;

namespace stairwell {

class SortedTable;

/// A plan's chart, beside it that of another plan, and their lists.
class PlanPanel : public QSplitter {
  Q_OBJECT

public:
  /// `page` becomes its last tab.
  PlanPanel(QWidget *page, const QString &title);

  /// The zoom, the cursor and the selection stay where they still mean the same.
  void setPlans(records::MemoryPlan shown, std::optional<records::MemoryPlan> compared);
  const Plan &plan() const { return main; }
  const ChartState &chartState() const { return state; }

  /// -1 for none. It does not emit opsPicked.
  void select(int buffer);
  void setCursorStep(int64_t step);
  void showAll();
  void showPeak();
  void showLastPage();
  /// By buffer; empty for all.
  void narrowTo(std::vector<bool> isInFocus);

Q_SIGNALS:
  /// Ops of the plan's stage, which the user picked here.
  void opsPicked(const std::vector<int> &ops);
  void budgetPicked(qint64 bytes);

private:
  SortedTable *makeTable(const QString &name);
  void pick(int buffer);
  void follow(const QUrl &link);
  void listBuffers();
  void listAlive();
  void redraw();

  Plan main, other;
  /// A plan with other buffers and steps shares only the addresses.
  ChartState state, earlierState;
  int64_t framedTop = 0;
  PlanCanvas *mainCanvas, *otherCanvas, *earlierCanvas;
  QTabWidget *tabs;
  QTextBrowser *details;
  SortedTable *buffers, *alive;
};

} // namespace stairwell
