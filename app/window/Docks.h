#pragma once

#include "views/frame/View.h"

#include <QMainWindow>

namespace stairwell {

class IrView;

/// The views, arranged around the IR.
class Docks : public QMainWindow {
  Q_OBJECT

public:
  explicit Docks(Workbench &workbench);

  IrView &irView() const { return *ir; }
  void saveLayout() const;

protected:
  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  enum Place { Side, SideBelow, Beside, Below, PlaceCount };

  void addViews();
  /// Views in one place are tabs, in the order added. `name` is for the settings.
  template <typename ViewClass>
  ViewClass *add(Place place, const QString &name) {
    auto *view = new ViewClass(workbench);
    addDock(view, place, name);
    return view;
  }
  void addDock(View *view, Place place, const QString &name);
  void resetLayout();
  void updateTitleBars();

  Workbench &workbench;
  IrView *ir = nullptr;
  std::array<QList<QDockWidget *>, PlaceCount> docks;
  QAction *lock;
  QTimer titleBarTimer;
  bool isLaidOut = false;
};

} // namespace stairwell
