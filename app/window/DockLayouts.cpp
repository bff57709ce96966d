// How Docks shares out its room: the layouts, a maximised view, and views with nothing to show.

#include "app/window/Docks.h"

#include "views/ir/IrView.h"

#include <QApplication>
#include <QDockWidget>

namespace stairwell {
namespace {

constexpr int fewestLinesOfIr = 27;

} // namespace

void Docks::addLayoutCommands() {
  auto add = [this](const char *name, const QString &text, const QString &keys, Layout layout) {
    workbench.commands.add(Menu::View, name, text, keys, this,
                           [this, layout] { useLayout(layout); });
  };
  add("layout.lowering", tr("Layout for Lowering"), tr("Ctrl+Shift+1"),
      {.front = {"why"}, .besideShare = 0, .belowShare = 22});
  add("layout.memory", tr("Layout for Memory"), tr("Ctrl+Shift+2"),
      {.front = {"memory", "history"}, .belowShare = 62, .keepsLinesOfIr = false});
  add("layout.speed", tr("Layout for Speed"), tr("Ctrl+Shift+3"),
      {.front = {"profile", "history"},
       .besideShare = 28,
       .belowShare = 50,
       .keepsLinesOfIr = false});
  add("layout.debugging", tr("Layout for Debugging"), tr("Ctrl+Shift+4"),
      {.front = {"run", "history"}, .belowShare = 45, .keepsLinesOfIr = false});
  add("layout.reset", tr("Reset Layout"), tr("Ctrl+Shift+R"), {});
  maximise =
      workbench.commands.add(Menu::View, "layout.maximise", tr("Maximise the Panel"), tr("F11"),
                             this, [this] { setMaximised(beforeMaximising.isEmpty()); });
  maximise->setCheckable(true);

  roomTimer.setSingleShot(true);
  connect(&roomTimer, &QTimer::timeout, this, &Docks::shareRoom);
  connect(&workbench.compilation, &Compilation::stateChanged, &roomTimer,
          [this] { roomTimer.start(0); });
}

void Docks::useLayout(const Layout &layout) {
  constexpr std::array areas{Qt::LeftDockWidgetArea, Qt::LeftDockWidgetArea,
                             Qt::RightDockWidgetArea, Qt::BottomDockWidgetArea};
  setMaximised(false);
  roomBeforeEmpty = {};
  for (const QList<QDockWidget *> &group : docks)
    for (QDockWidget *dock : group)
      removeDockWidget(dock);
  for (int place = 0; place < PlaceCount; ++place) {
    for (QDockWidget *dock : docks[place]) {
      dock->setFloating(false);
      addDockWidget(areas[place], dock);
      if (dock != docks[place].first())
        tabifyDockWidget(docks[place].first(), dock);
      dock->setVisible(place != Beside || layout.besideShare > 0);
    }
    auto front = std::ranges::find_if(
        docks[place], [&](QDockWidget *dock) { return layout.front.contains(dock->objectName()); });
    (front == docks[place].end() ? docks[place].first() : *front)->raise();
  }
  updateTitleBars();

  const int line = fontMetrics().height();
  int below = height() * layout.belowShare / 100;
  if (layout.keepsLinesOfIr)
    below = std::min(below, std::max(8 * line, height() - ir->heightFor(fewestLinesOfIr)));
  resizeDocks(
      {docks[Side].first(), docks[Beside].first()},
      {std::min(25 * line, width() * 23 / 100), width() * std::max(layout.besideShare, 1) / 100},
      Qt::Horizontal);
  resizeDocks({docks[Below].first()}, {below}, Qt::Vertical);
  resizeDocks({docks[Side].first(), docks[SideBelow].first()}, {height() * 3 / 4, height() / 4},
              Qt::Vertical);
  roomTimer.start(0);
}

void Docks::setMaximised(bool isMaximised) {
  maximise->setChecked(isMaximised);
  if (isMaximised != beforeMaximising.isEmpty())
    return;
  QWidget *focused = QApplication::focusWidget();
  if (isMaximised) {
    beforeMaximising = saveState();
    QDockWidget *kept = nullptr;
    for (const QList<QDockWidget *> &group : docks)
      for (QDockWidget *dock : group)
        if (focused && dock->isAncestorOf(focused) && !dock->isFloating())
          kept = dock;
    for (const QList<QDockWidget *> &group : docks)
      for (QDockWidget *dock : group)
        dock->setVisible(dock == kept);
    ir->setVisible(!kept);
  } else {
    ir->show();
    restoreState(std::exchange(beforeMaximising, {}));
    roomTimer.start(0);
  }
  if (focused)
    focused->setFocus();
}

void Docks::shareRoom() {
  if (!isVisible() || !beforeMaximising.isEmpty())
    return;
  for (Place place : {Beside, Below}) {
    const Qt::DockWidgetArea area =
        place == Beside ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea;
    QList<QDockWidget *> inSight;
    for (QDockWidget *dock : findChildren<QDockWidget *>())
      if (dockWidgetArea(dock) == area && !dock->isFloating() && viewIn(dock).isInSight())
        inSight << dock;
    if (inSight.empty())
      continue;
    const Qt::Orientation way = place == Beside ? Qt::Horizontal : Qt::Vertical;
    const bool isEmpty =
        std::ranges::all_of(inSight, [](auto *dock) { return viewIn(dock).isEmpty(); });
    int &before = roomBeforeEmpty[place];
    if (!isEmpty && before > 0) {
      resizeDocks({inSight.first()}, {std::exchange(before, 0)}, way);
    } else if (isEmpty && before == 0 &&
               workbench.compilation.state() != Compilation::State::Running) {
      // resizeDocks counts the tab bar in, which a dock's own size does not.
      before = place == Beside ? inSight.first()->width() : height() - ir->geometry().bottom() - 2;
      resizeDocks({inSight.first()},
                  {std::min(before, (place == Beside ? 11 : 8) * fontMetrics().height())}, way);
    }
  }
}

void Docks::giveRoomBack() {
  setMaximised(false);
  for (Place place : {Beside, Below})
    if (const int before = std::exchange(roomBeforeEmpty[place], 0))
      resizeDocks({docks[place].first()}, {before},
                  place == Beside ? Qt::Horizontal : Qt::Vertical);
  layout()->activate();
}

} // namespace stairwell
