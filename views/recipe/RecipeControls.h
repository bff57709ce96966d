#pragma once

#include "views/frame/Workbench.h"

class QComboBox;
class QToolBar;

namespace stairwell {

/// The choices that hold for a whole compile: the pipeline to start from, the function, the sizes
/// and the target.
class RecipeControls : public QObject {
  Q_OBJECT

public:
  /// `workspaceFile` gives the path of a workspace that holds the work as it is, or an empty one.
  RecipeControls(Workbench &workbench, QWidget *window, std::function<QString()> workspaceFile);

  void addTo(QToolBar &bar);

private:
  enum Preset { O3, O0, RunLine, Custom };

  Preset currentPreset() const;
  void choosePreset(Preset preset);
  void chooseEntry(int index);
  void copyCommandLine();
  void update();

  Workbench &workbench;
  std::function<QString()> workspaceFile;
  QComboBox *presets, *entries;
  QAction *presetsInBar = nullptr, *entriesInBar = nullptr, *target;
};

} // namespace stairwell
