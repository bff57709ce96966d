#include "app/window/Docks.h"

#include "views/comparison/ComparisonView.h"
#include "views/diagnostics/DiagnosticsView.h"
#include "views/frame/Controls.h"
#include "views/graph/GraphView.h"
#include "views/history/HistoryView.h"
#include "views/ir/IrView.h"
#include "views/memory/MemoryView.h"
#include "views/pipeline/PassView.h"
#include "views/pipeline/PipelineView.h"
#include "views/profile/HotCodeView.h"
#include "views/profile/ProfileView.h"
#include "views/profile/RooflineView.h"
#include "views/run/RunView.h"
#include "views/schedule/ScheduleView.h"
#include "views/search/SearchView.h"
#include "views/why/WhyView.h"

#include <QDockWidget>
#include <QSettings>

namespace stairwell {
namespace {

constexpr const char *layoutSetting = "window/docks";
/// Raise it when docks are added or renamed, so that older layouts are set aside.
constexpr int layoutVersion = 4;

} // namespace

void Docks::addViews() {
  add<PipelineView>(Side, "pipeline");
  add<PassView>(SideBelow, "pass");
  add<HistoryView>(SideBelow, "history");
  auto *graph = add<GraphView>(Beside, "graph");
  add<MemoryView>(Below, "memory");
  add<RunView>(Below, "run");
  connect(add<ProfileView>(Below, "profile"), &ProfileView::heatChanged, graph,
          &GraphView::setHeat);
  add<RooflineView>(Below, "roofline");
  auto *hot = add<HotCodeView>(Below, "hot");
  add<ScheduleView>(Below, "schedule");
  auto *comparison = add<ComparisonView>(Below, "comparison");
  auto *search = add<SearchView>(Below, "search");
  auto *diagnostics = add<DiagnosticsView>(Below, "diagnostics");
  add<WhyView>(Below, "why");

  setCentralWidget(ir = new IrView(workbench));
  for (auto side : {Left, Right})
    connect(hot, &HotCodeView::heatFound, &ir->pane(side), &CodePane::addHeat);
  QAction *findAll = workbench.commands.add(
      Menu::Edit, "search.all", tr("Find in &All Stages…"), tr("Ctrl+Shift+F"), this,
      [this, search] { search->begin(ir->currentPattern()); });
  connect(ir, &IrView::wantsSearchOfAllStages, findAll, &QAction::trigger);
  connect(comparison, &ComparisonView::wantsIrCompared, ir, &IrView::compareWithPinned);
  connect(search, &SearchView::wantsText, ir, &IrView::showText);
  connect(diagnostics, &DiagnosticsView::wantsSourceText, this, [this](int line, int column) {
    records::Span span;
    span.set_line(line);
    span.set_begin(column);
    span.set_end(column + 1);
    ir->showText(0, span);
  });
}

Docks::Docks(Workbench &workbench) : workbench(workbench) {
  setWindowFlags(Qt::Widget);
  setDockOptions(AllowNestedDocks | AllowTabbedDocks);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  titleBarTimer.setSingleShot(true);
  connect(&titleBarTimer, &QTimer::timeout, this, &Docks::updateTitleBars);
  addViews();

  Commands &commands = workbench.commands;
  commands.addSeparator(Menu::View);
  commands.add(Menu::View, "show.ir", tr("Show IR"), tr("Alt+`"), this, [this] {
    if (ir->isHidden())
      setMaximised(false);
    ir->setFocus();
  });
  int number = 0;
  for (const QList<QDockWidget *> &group : docks) {
    for (QDockWidget *dock : group) {
      View *view = &viewIn(dock);
      QKeySequence keys((number < 9 ? Qt::ALT : Qt::CTRL) | Qt::Key(Qt::Key_1 + number % 9));
      ++number;
      commands.add(Menu::View, "show." + dock->objectName(), tr("Show %1").arg(view->windowTitle()),
                   keys, view, [view] {
                     Q_EMIT view->wantsAttention();
                     view->setFocus();
                   });
    }
  }
  commands.addSeparator(Menu::View);
  lock = commands.add(Menu::View, "layout.lock", tr("Lock Layout"), tr("Ctrl+Shift+L"), this,
                      [this] { updateTitleBars(); });
  lock->setCheckable(true);
  lock->setChecked(true);
  addLayoutCommands();
}

void Docks::addDock(View *view, Place place, const QString &name) {
  auto *dock = new QDockWidget(view->windowTitle(), this);
  dock->setObjectName(name);
  dock->setWidget(view);
  // Tabs share one size, so the least of any view would hold for all.
  view->setMinimumSize(3 * fontMetrics().height(), 3 * fontMetrics().height());
  dock->hide();
  docks[place] << dock;
  connect(view, &QWidget::windowTitleChanged, dock, &QWidget::setWindowTitle);
  connect(view, &View::wantsAttention, dock, [this, dock] {
    if (dock->isHidden())
      setMaximised(false);
    dock->show();
    dock->raise();
  });
  connect(dock, &QDockWidget::visibilityChanged, view, &View::setInSight);
  auto share = [this] { roomTimer.start(0); };
  connect(dock, &QDockWidget::visibilityChanged, &roomTimer, share);
  connect(view, &View::emptinessChanged, &roomTimer, share);
  auto retitle = [this] { titleBarTimer.start(0); };
  connect(dock, &QDockWidget::visibilityChanged, &titleBarTimer, retitle);
  connect(view, &QWidget::windowTitleChanged, &titleBarTimer, retitle);
}

View &Docks::viewIn(QDockWidget *dock) { return *static_cast<View *>(dock->widget()); }

// While the layout is locked a tab is title enough. Unlocked, every dock has Qt's own title bar,
// by which it is dragged and closed.
void Docks::updateTitleBars() {
  for (const QList<QDockWidget *> &group : docks) {
    for (QDockWidget *dock : group) {
      if (!lock->isChecked() || dock->isFloating()) {
        std::unique_ptr<QWidget> old(dock->titleBarWidget());
        dock->setTitleBarWidget(nullptr);
        continue;
      }
      if (!dock->titleBarWidget()) {
        dock->setTitleBarWidget(new QWidget);
        stack(dock->titleBarWidget(), {makeLabel()});
      }
      auto *title = dock->titleBarWidget()->findChild<QLabel *>();
      title->setObjectName("dockTitle");
      title->setText(dock->windowTitle());
      title->setVisible(std::ranges::all_of(tabifiedDockWidgets(dock), &QWidget::isHidden));
      dock->setFeatures(QDockWidget::DockWidgetClosable);
    }
  }
  if (!lock->isChecked())
    for (QDockWidget *dock : findChildren<QDockWidget *>())
      dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable |
                        QDockWidget::DockWidgetFloatable);
}

void Docks::saveLayout() {
  if (!isLaidOut)
    return;
  giveRoomBack();
  QSettings().setValue(layoutSetting, saveState(layoutVersion));
}

void Docks::showEvent(QShowEvent *event) {
  QMainWindow::showEvent(event);
  // Only now is the size known that the docks share.
  if (!std::exchange(isLaidOut, true)) {
    useLayout({});
    restoreState(QSettings().value(layoutSetting).toByteArray(), layoutVersion);
  }
  ir->setInSight(true);
}

void Docks::hideEvent(QHideEvent *event) {
  QMainWindow::hideEvent(event);
  ir->setInSight(false);
}

} // namespace stairwell
