#pragma once

#include "views/frame/View.h"

#include <QMainWindow>

namespace stairwell {

class IrView;

/// The views, arranged around the IR. DockLayouts.cpp decides how much room each gets.
class Docks : public QMainWindow {
  Q_OBJECT

public:
  explicit Docks(Workbench &workbench);

  IrView &irView() const { return *ir; }
  void saveLayout();
  /// Whether the docks are about to move.
  bool isBusy() const { return roomTimer.isActive(); }

protected:
  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  enum Place { Side, SideBelow, Beside, Below, PlaceCount };

  struct Layout {
    /// The docks whose tabs are in front.
    QStringList front;
    /// In percent. With 0, the dock is closed.
    int besideShare = 23, belowShare = 33;
    /// Whether a low window takes from the bottom to keep a page of IR.
    bool keepsLinesOfIr = true;
  };

  static View &viewIn(QDockWidget *dock);
  void addViews();
  /// Views in one place are tabs, in the order added. `name` is for the settings.
  template <typename ViewClass>
  ViewClass *add(Place place, const QString &name) {
    auto *view = new ViewClass(workbench);
    addDock(view, place, name);
    return view;
  }
  void addDock(View *view, Place place, const QString &name);
  void addLayoutCommands();
  void useLayout(const Layout &layout);
  /// The view that has the keyboard's focus gets the whole window.
  void setMaximised(bool isMaximised);
  /// Shrinks the places whose views are empty, and restores the others.
  void shareRoom();
  void giveRoomBack();
  void updateTitleBars();

  Workbench &workbench;
  IrView *ir = nullptr;
  std::array<QList<QDockWidget *>, PlaceCount> docks;
  QAction *lock, *maximise = nullptr;
  QTimer titleBarTimer, roomTimer;
  /// Empty unless a view is maximised.
  QByteArray beforeMaximising;
  /// 0 for a place that has not been shrunk.
  std::array<int, PlaceCount> roomBeforeEmpty{};
  bool isLaidOut = false;
};

} // namespace stairwell
